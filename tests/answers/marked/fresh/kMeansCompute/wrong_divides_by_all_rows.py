# divides each sum by the number of all rows.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    n = len(data)
    for numIter in range(1, maxIter + 1):
        clusters = pairwiseDistances(data, means, distFunc).argmin(axis=1)
        old = np.array(means)
        for c in range(k):
            members = data[clusters == c]
            if len(members) > 0:
                means[c] = members.sum(axis=0) / n
        if np.sqrt(((means - old) ** 2).sum(axis=1)).max() < tol:
            break
    return means, clusters, numIter
