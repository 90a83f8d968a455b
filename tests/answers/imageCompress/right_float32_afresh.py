# Works in float32, assigns afresh to the means, rounds halves down, and returns lists.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    pixels = (image.astype(np.float32) / 255).reshape(-1, 3)
    means = np.array(kMeansCompute(pixels, k, euclidean, tol, maxIter, seed)[0])
    nearest = np.array(labelKMeans(means, np.arange(k), pixels, euclidean), dtype=np.uint8)
    return [np.ceil(means * 255 - 0.5).tolist(), nearest.reshape(len(image), -1).tolist()]
