# labels each picture row with labelKMeans.
def recolorImage(image, palette):
    new = image.copy()
    numbers = np.arange(palette.shape[0])
    for r in range(image.shape[0]):
        idx = labelKMeans(palette, numbers, image[r, :, :], euclidean)
        for c in range(image.shape[1]):
            new[r, c, :] = palette[int(idx[c]), :]
    return new
