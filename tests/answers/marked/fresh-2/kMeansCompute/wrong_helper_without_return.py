# its helper never returns what it finds.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    def nearest(x):
        d = [distFunc(x, m) for m in means]
        np.argmin(d)
    for numIter in range(1, maxIter + 1):
        clusters = np.array([nearest(x) for x in data])
        old = means.copy()
        for j in range(k):
            if (clusters == j).any():
                means[j] = data[clusters == j].mean(axis=0)
        if np.linalg.norm(means - old, axis=1).max() < tol:
            break
    return means, clusters, numIter
