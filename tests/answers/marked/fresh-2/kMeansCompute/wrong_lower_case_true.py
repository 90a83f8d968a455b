# writes true as in MATLAB.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    numIter = 0
    while true:
        numIter += 1
        clusters = labelKMeans(means, np.arange(k), data, distFunc)
        clusters = np.array(clusters)
        worst = 0
        for j in range(k):
            if sum(clusters == j) == 0:
                continue
            m = data[clusters == j].mean(axis=0)
            worst = max(worst, np.linalg.norm(m - means[j]))
            means[j] = m
        if worst < tol or numIter >= maxIter:
            return means, clusters, numIter
