# Logarithms by change of base; both results in one array.
import math

def compressionRatio(height, width, k):
    bits = k * 3 * 8 + height * width * math.ceil(math.log(k) / math.log(2))
    return np.array([bits, 1 / (bits / (height * width * 24))])
