# takes the natural logarithm.
def compressionRatio(height, width, k):
    perPixel = np.ceil(np.log(k))
    bits = k * 24 + perPixel * height * width
    return bits, height * width * 24 / bits
