# averages with a membership matrix; an empty cluster gives 0/0.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    n = np.size(data, 0)
    for t in range(maxIter):
        clusters = np.argmin(pairwiseDistances(data, means, distFunc), axis=1)
        M = np.zeros((k, n))
        M[clusters, np.arange(n)] = 1
        meansNew = (M @ data) / np.sum(M, axis=1).reshape(k, 1)
        change = np.linalg.norm(meansNew - means, axis=1)
        means = meansNew
        if np.all(change < tol):
            break
    numIter = t + 1
    return means, clusters, numIter
