# doubles a capacity until k colours fit.
def compressionRatio(height, width, k):
    nBits = 0
    fits = 1
    while fits < k:
        fits = fits * 2
        nBits = nBits + 1
    newSize = 3 * 8 * k + nBits * width * height
    oldSize = 3 * 8 * width * height
    return [newSize, oldSize / newSize]
