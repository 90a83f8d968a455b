# continues a line with MATLAB's three dots.
def compressionRatio(height, width, k):
    nb = np.ceil(np.log2(k))
    bits = 24 * k + ...
        height * width * nb
    ratio = 24 * height * width / bits
    return bits, ratio
