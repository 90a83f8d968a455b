# gives a colour 8 bits, has no ceiling, and turns the ratio upside down.
def compressionRatio(height, width, k):
    table = 8 * k
    bits = table + height * width * np.log2(k)
    ratio = bits / (height * width * 24)
    return bits, ratio
