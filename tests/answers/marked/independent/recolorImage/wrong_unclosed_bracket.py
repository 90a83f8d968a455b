# a closing bracket is missing.
def recolorImage(image, palette):
    rows, cols, depth = image.shape
    flat = image.reshape((rows * cols, depth))
    nearest = np.argmin(pairwiseDistances(flat, palette, euclidean), axis=1
    B = palette[nearest, :]
    return B.reshape((rows, cols, depth))
