# searches along the pixels.
def recolorImage(image, palette):
    pixels = image.reshape(-1, 3).astype(float)
    table = pairwiseDistances(pixels, palette, euclidean)
    nearest = np.argmin(table, axis=0)
    return palette[nearest].reshape(image.shape)
