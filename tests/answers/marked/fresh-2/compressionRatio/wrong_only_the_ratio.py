# returns the ratio alone.
def compressionRatio(height, width, k):
    bits = 24 * k + height * width * int(np.ceil(np.log2(k)))
    ratio = 24 * height * width / bits
    return ratio
