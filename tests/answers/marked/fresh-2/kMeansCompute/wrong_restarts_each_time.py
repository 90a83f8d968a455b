# picks the starting means again in every iteration.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for numIter in range(1, maxIter + 1):
        means = initialMeans(data, k, seed)
        old = means.copy()
        clusters = pairwiseDistances(data, means, distFunc).argmin(axis=1)
        for j in range(k):
            if np.any(clusters == j):
                means[j] = np.mean(data[clusters == j], axis=0)
        if np.max(np.linalg.norm(means - old, axis=1)) < tol:
            break
    return means, clusters, numIter
