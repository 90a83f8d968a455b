# goes on while either condition holds.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    numIter, change = 0, np.inf
    while change >= tol or numIter < maxIter:
        clusters = labelKMeans(means, np.arange(k), data, distFunc)
        updated = np.array([data[clusters == c].mean(axis=0) if c in clusters else means[c] for c in range(k)])
        change = max(euclidean(a, b) for a, b in zip(means, updated))
        means = updated
        numIter += 1
    return means, clusters, numIter
