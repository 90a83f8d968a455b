# fills the pixels and the indices with one running index.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    H, W, _ = image.shape
    P = np.zeros((H * W, 3))
    for q in range(H * W):
        P[q, :] = image[q // W, q % W, :] / 255
    means, clusters, _ = kMeansCompute(P, k, euclidean, tol, maxIter, seed)
    indices = np.zeros((H, W))
    for q in range(H * W):
        indices[q // W, q % W] = clusters[q]
    return np.uint8(np.around(means * 255)), indices
