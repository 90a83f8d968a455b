# takes the natural logarithm.
def compressionRatio(height, width, k):
    original = height * width * 3 * 8
    paletteBits = k * 3 * 8
    indexBits = height * width * np.ceil(np.log(k))
    compressed = paletteBits + indexBits
    print("original:", original, "compressed:", compressed)
    return compressed, original / compressed
