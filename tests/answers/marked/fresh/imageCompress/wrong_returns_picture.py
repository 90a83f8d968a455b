# returns the recoloured picture in the place of both results.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    h, w, c = image.shape
    means, clusters, n = kMeansCompute(image.reshape(h * w, c) / 255, k, euclidean, tol, maxIter, seed)
    colours = np.round(means * 255).astype(np.uint8)
    return colours[clusters].reshape(h, w, c)
