# copies the old means after it has moved them.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for numIter in range(1, maxIter + 1):
        clusters = np.array([np.argmin([distFunc(x, m) for m in means]) for x in data])
        for j in range(k):
            if j in clusters:
                means[j] = np.average(data[clusters == j], axis=0)
        oldMeans = means.copy()
        if max(euclidean(a, b) for a, b in zip(means, oldMeans)) < tol:
            break
    return means, clusters, numIter
