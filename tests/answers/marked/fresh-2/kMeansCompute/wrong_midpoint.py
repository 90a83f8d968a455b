# moves each mean to the middle of its rows' range.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for numIter in range(1, maxIter + 1):
        clusters = pairwiseDistances(data, means, distFunc).argmin(axis=1)
        old = means.copy()
        for j in range(k):
            rows = data[clusters == j]
            if len(rows) > 0:
                means[j] = (rows.max(axis=0) + rows.min(axis=0)) / 2
        if np.linalg.norm(means - old, axis=1).max() < tol:
            break
    return means, clusters, numIter
