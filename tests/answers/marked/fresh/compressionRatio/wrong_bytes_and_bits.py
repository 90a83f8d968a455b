# counts the original in bytes.
def compressionRatio(height, width, k):
    indexBits = int(np.ceil(np.log2(k)))
    bits = 24 * k + height * width * indexBits
    original = height * width * 3
    return bits, original / bits
