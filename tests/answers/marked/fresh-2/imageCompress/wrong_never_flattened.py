# hands over the image as it is.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    scaled = image / 255
    means, clusters, _ = kMeansCompute(scaled, k, euclidean, tol, maxIter, seed)
    return np.round(means * 255).astype(np.uint8), np.reshape(clusters, image.shape[:2])
