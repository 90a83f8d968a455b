# tests each mean alone, and breaks only the inner loop.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for numIter in range(1, maxIter + 1):
        clusters = pairwiseDistances(data, means, distFunc).argmin(axis=1)
        for c in range(k):
            if (clusters == c).any():
                centre = data[clusters == c].mean(axis=0)
                if euclidean(centre, means[c]) < tol:
                    break
                means[c] = centre
    return means, clusters, numIter
