# indexes with cluster numbers that are floats.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    n, d = data.shape
    for numIter in range(1, maxIter + 1):
        clusters = np.zeros(n)
        total, count = np.zeros((k, d)), np.zeros(k)
        for i in range(n):
            clusters[i] = np.argmin([distFunc(data[i], m) for m in means])
            total[clusters[i]] += data[i]
            count[clusters[i]] += 1
        old = means.copy()
        means[count > 0] = total[count > 0] / count[count > 0, None]
        if np.linalg.norm(means - old, axis=1).max() < tol:
            break
    return means, clusters, numIter
