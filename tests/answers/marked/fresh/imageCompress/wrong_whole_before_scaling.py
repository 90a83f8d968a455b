# makes the means whole before it scales them back.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    flat = (image / 255).reshape(-1, 3)
    means, clusters, n = kMeansCompute(flat, k, euclidean, tol, maxIter, seed)
    palette = means.astype(np.uint8) * 255
    return palette, clusters.reshape(image.shape[0], image.shape[1])
