# expects the bird's size.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    pixels = np.reshape(image / 255, (128 * 128, 3))
    means, clusters, _ = kMeansCompute(pixels, k, euclidean, tol, maxIter, seed)
    return np.round(means * 255).astype(np.uint8), np.reshape(clusters, (128, 128))
