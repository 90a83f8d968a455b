# calls euclidean where it should pass it.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    h, w = image.shape[0], image.shape[1]
    pixels = image.reshape(h * w, 3) / 255
    result = kMeansCompute(pixels, k, euclidean(), tol, maxIter, seed)
    return np.rint(result[0] * 255), np.reshape(result[1], (h, w))
