# forgets to count, so only tol ends the loop.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    numIter = 0
    while numIter < maxIter:
        clusters = np.array([np.argmin([distFunc(x, m) for m in means]) for x in data])
        old = means.copy()
        for c in range(k):
            if (clusters == c).sum() > 0:
                means[c] = data[clusters == c].mean(0)
        if np.all(np.linalg.norm(means - old, axis=1) < tol):
            break
    return means, clusters, numIter
