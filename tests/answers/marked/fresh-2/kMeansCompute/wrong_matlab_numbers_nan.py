# numbers the clusters from 1, and lets an empty one become nan.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for numIter in range(1, maxIter + 1):
        clusters = np.argmin(pairwiseDistances(data, means, distFunc), axis=1) + 1
        old = means.copy()
        for j in range(1, k + 1):
            means[j - 1, :] = np.mean(data[clusters == j, :], axis=0)
        if np.max(np.sqrt(np.sum((means - old) ** 2, axis=1))) < tol:
            break
    return means, clusters, numIter
