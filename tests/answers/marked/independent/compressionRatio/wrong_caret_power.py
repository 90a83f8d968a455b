# uses ^ for a power when searching for the bits per pixel.
def compressionRatio(height, width, k):
    b = 1
    while 2 ^ b < k:
        b = b + 1
    bits = 24 * k + height * width * b
    ratio = 24 * height * width / bits
    return bits, ratio
