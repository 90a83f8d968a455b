# calls np.zeros(n, k) as in MATLAB.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    n = len(data)
    numIter = 0
    while True:
        distMat = np.zeros(n, k)
        for r in range(n):
            for c in range(k):
                distMat[r, c] = distFunc(data[r], means[c])
        clusters = np.argmin(distMat, axis=1)
        before = means.copy()
        for c in range(k):
            if np.sum(clusters == c) > 0:
                means[c] = np.mean(data[clusters == c], axis=0)
        numIter += 1
        if np.max(np.linalg.norm(means - before, axis=1)) < tol or numIter >= maxIter:
            return means, clusters, numIter
