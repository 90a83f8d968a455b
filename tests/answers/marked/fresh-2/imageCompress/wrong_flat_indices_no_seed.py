# leaves the indices flat, and the seed out.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    pixels = image.reshape(-1, 3) / 255
    means, clusters, _ = kMeansCompute(pixels, k, euclidean, tol, maxIter)
    palette = np.round(means * 255).astype(np.uint8)
    return palette, clusters
