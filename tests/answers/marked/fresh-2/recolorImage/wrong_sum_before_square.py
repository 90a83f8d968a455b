# squares the sum of the differences.
def recolorImage(image, palette):
    pixels = image.reshape(-1, 1, 3).astype(float)
    gaps = np.sum(pixels - palette, axis=2) ** 2
    return palette[gaps.argmin(axis=1)].reshape(image.shape)
