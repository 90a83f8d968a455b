# stops when the clusters repeat, and divides by an empty cluster's size.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    previous = None
    for numIter in range(1, maxIter + 1):
        clusters = [int(np.argmin([distFunc(x, m) for m in means])) for x in data]
        if clusters == previous:
            break
        previous = clusters
        for c in range(k):
            mine = [x for x, owner in zip(data, clusters) if owner == c]
            means[c] = sum(mine) / len(mine)
    return means, clusters, numIter
