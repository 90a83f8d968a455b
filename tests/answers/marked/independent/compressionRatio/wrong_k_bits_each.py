# thinks each pixel needs k bits.
def compressionRatio(height, width, k):
    numPix = height * width
    bits = 24 * k + numPix * k
    ratio = numPix * 24 / bits
    return bits, ratio
