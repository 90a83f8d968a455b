# stops a row and a column short.
def recolorImage(image, palette):
    out = np.zeros_like(image)
    for y in range(image.shape[0] - 1):
        for x in range(image.shape[1] - 1):
            out[y, x] = palette[np.argmin([euclidean(image[y, x], c) for c in palette])]
    return out
