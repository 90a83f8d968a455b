# one if has no colon.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for numIter in range(1, maxIter + 1):
        clusters = []
        for p in range(len(data)):
            dList = []
            for q in range(k):
                dList.append(distFunc(data[p], means[q]))
            clusters.append(dList.index(min(dList)))
        clusters = np.array(clusters)
        oldMeans = np.array(means)
        for q in range(k):
            if np.count_nonzero(clusters == q) > 0
                means[q] = np.mean(data[clusters == q], axis=0)
        if np.max(np.linalg.norm(oldMeans - means, axis=1)) < tol:
            break
    return means, clusters, numIter
