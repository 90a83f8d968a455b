# Finds the bits for a pixel by doubling.
def compressionRatio(height, width, k):
    perPixel = 0
    while 2 ** perPixel < k:
        perPixel += 1
    bits = 24 * k + height * width * perPixel
    ratio = 24 * height * width / bits
    return bits, ratio
