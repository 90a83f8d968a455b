# recolours the caller's own image.
def recolorImage(image, palette):
    for row in range(image.shape[0]):
        for col in range(image.shape[1]):
            d = [euclidean(image[row, col], colour) for colour in palette]
            image[row, col] = palette[np.argmin(d)]
    return image
