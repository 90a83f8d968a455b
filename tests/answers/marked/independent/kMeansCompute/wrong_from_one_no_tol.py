# numbers clusters from 1, has no empty-cluster guard and never looks at tol.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    rows, cols = np.shape(data)
    clusters = np.zeros((rows, 1))
    for numIter in range(1, maxIter + 1):
        for i in range(rows):
            d = [distFunc(data[i, :], means[j, :]) for j in range(k)]
            clusters[i] = np.argmin(d) + 1
        for j in range(1, k + 1):
            means[j - 1, :] = np.mean(data[clusters[:, 0] == j, :], axis=0)
    return means, clusters, numIter
