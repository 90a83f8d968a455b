# a bracket is never closed.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for it in range(maxIter):
        clusters = np.argmin(pairwiseDistances(data, means, distFunc), axis=1)
        before = means.copy()
        for c in range(k):
            if np.count_nonzero(clusters == c):
                means[c] = np.mean(data[clusters == c], axis=0
        if np.linalg.norm(means - before, axis=1).max() < tol:
            break
    return means, clusters, it + 1
