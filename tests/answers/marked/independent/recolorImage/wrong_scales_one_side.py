# divides the pixels by 255 but not the palette.
def recolorImage(image, palette):
    pix = image.reshape(-1, 3) / 255
    which = labelKMeans(palette, np.arange(len(palette)), pix, euclidean)
    recoloured = palette[np.array(which, dtype=int)]
    return recoloured.reshape(image.shape)
