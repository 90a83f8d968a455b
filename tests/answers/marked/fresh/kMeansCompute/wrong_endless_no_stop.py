# iterates for ever, with no stopping rule at all.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    numIter = 0
    while True:
        clusters = pairwiseDistances(data, means, distFunc).argmin(axis=1)
        for c in range(k):
            if (clusters == c).any():
                means[c] = data[clusters == c].mean(axis=0)
        numIter += 1
    return means, clusters, numIter
