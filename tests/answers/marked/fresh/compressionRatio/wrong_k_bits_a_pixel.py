# gives each pixel k bits.
def compressionRatio(height, width, k):
    bits = 24 * k + height * width * k
    ratio = (24 * height * width) / bits
    return bits, ratio
