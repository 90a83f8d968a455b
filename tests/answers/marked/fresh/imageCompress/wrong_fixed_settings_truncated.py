# uses settings of its own, and cuts the palette off.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    flat = (image / 255).reshape(-1, 3)
    means, clusters, n = kMeansCompute(flat, k, euclidean, 0.001, 100, seed)
    palette = (means * 255).astype(np.uint8)
    return palette, clusters.reshape(image.shape[:2])
