# newImg = image is not a copy, so the argument is changed.
def recolorImage(image, palette):
    newImg = image
    for r in range(image.shape[0]):
        for c in range(image.shape[1]):
            d = [euclidean(image[r, c], col) for col in palette]
            newImg[r, c] = palette[np.argmin(d)]
    return newImg
