# picks the palette colour of nearest brightness, not nearest colour.
def recolorImage(image, palette):
    grayPal = np.mean(palette, axis=1)
    result = image.copy()
    for i in range(np.size(image, 0)):
        for j in range(np.size(image, 1)):
            gray = np.mean(image[i, j, :])
            result[i, j, :] = palette[np.argmin(abs(grayPal - gray)), :]
    return result
