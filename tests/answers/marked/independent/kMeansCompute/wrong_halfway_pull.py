# pulls a mean halfway to each of its points instead of averaging them.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    clusters = np.zeros(len(data), dtype=int)
    for it in range(maxIter):
        start = means.copy()
        for i in range(len(data)):
            dist = [distFunc(data[i], start[j]) for j in range(k)]
            c = np.argmin(dist)
            clusters[i] = c
            means[c] = (means[c] + data[i]) / 2
        if max(euclidean(start[j], means[j]) for j in range(k)) < tol:
            break
    return means, clusters, it + 1
