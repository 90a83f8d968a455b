# sums and counts are made once, before the loop.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    sums = np.zeros_like(means)
    counts = np.zeros(k)
    clusters = np.zeros(len(data), dtype=int)
    numIter = 0
    while numIter < maxIter:
        numIter = numIter + 1
        for p in range(len(data)):
            clusters[p] = np.argmin([distFunc(data[p], m) for m in means])
            sums[clusters[p]] += data[p]
            counts[clusters[p]] += 1
        worst = 0
        for c in range(k):
            if counts[c] > 0:
                worst = max(worst, euclidean(means[c], sums[c] / counts[c]))
                means[c] = sums[c] / counts[c]
        if worst < tol:
            break
    return means, clusters, numIter
