# loops over the clusters in use, so an empty one loses its mean.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    numIter = 0
    while numIter < maxIter:
        numIter += 1
        clusters = np.argmin(pairwiseDistances(data, means, distFunc), axis=1)
        C = []
        moves = []
        for u in np.unique(clusters):
            C.append(np.average(data[clusters == u], axis=0))
            moves.append(euclidean(C[-1], means[u]))
        means = np.vstack(C)
        if max(moves) < tol:
            break
    return means, clusters, numIter
