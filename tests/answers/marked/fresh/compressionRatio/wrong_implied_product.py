# writes a product as on paper.
import math
def compressionRatio(height, width, k):
    bits = 24k + height * width * math.ceil(np.log2(k))
    return bits, 24 * height * width / bits
