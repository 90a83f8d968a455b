# clusters the image anew, and ignores the palette's colours.
def recolorImage(image, palette):
    colours, indices = imageCompress(image, len(palette))
    return colours[indices]
