# lists pixels row by row but puts the indices back column by column.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    h, w = image.shape[0], image.shape[1]
    pix = []
    for r in range(h):
        for c in range(w):
            pix.append(image[r, c, :] / 255)
    means, clusters, numIter = kMeansCompute(np.array(pix), k, euclidean, tol, maxIter, seed)
    indices = np.zeros((h, w), dtype=int)
    for r in range(h):
        for c in range(w):
            indices[r, c] = clusters[c * h + r]
    return np.round(means * 255), indices
