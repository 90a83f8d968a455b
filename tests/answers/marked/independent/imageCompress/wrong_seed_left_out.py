# does not pass the seed on.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    rows = image.shape[0]
    cols = image.shape[1]
    A = np.reshape(image / 255, (rows * cols, 3))
    C, idx, its = kMeansCompute(A, k, euclidean, tol, maxIter)
    print("k-means took", its, "iterations")
    return np.round(255 * C).astype(np.uint8), np.reshape(idx, (rows, cols))
