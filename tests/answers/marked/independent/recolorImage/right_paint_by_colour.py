# paints one palette colour at a time wherever it is closer.
def recolorImage(image, palette):
    A = np.double(image)
    out = np.zeros_like(image)
    record = np.full(A.shape[0:2], np.inf)
    for colour in palette:
        d2 = np.sum((A - np.double(colour)) ** 2, 2)
        mask = d2 <= record
        out[mask] = colour
        record[mask] = d2[mask]
    return out
