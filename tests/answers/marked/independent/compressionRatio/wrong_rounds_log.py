# rounds log2(k) to the nearest instead of up.
def compressionRatio(height, width, k):
    bitsPerPixel = round(np.log2(k))
    bits = k * 24 + height * width * bitsPerPixel
    ratio = (height * width * 24) / bits
    return bits, ratio
