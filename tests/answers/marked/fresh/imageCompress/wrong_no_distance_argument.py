# leaves euclidean out of the call.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    rows, cols = image.shape[:2]
    flat = image.reshape(rows * cols, 3) / 255.0
    means, clusters, n = kMeansCompute(flat, k, tol, maxIter, seed)
    return np.round(means * 255).astype(np.uint8), clusters.reshape(rows, cols)
