# tests a whole array, and has no care for empty clusters.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for numIter in range(1, maxIter + 1):
        clusters = pairwiseDistances(data, means, distFunc).argmin(axis=1)
        newMeans = np.zeros((k, data.shape[1]))
        for c in range(k):
            newMeans[c] = np.mean(data[clusters == c], axis=0)
        moved = np.linalg.norm(newMeans - means, axis=1)
        means = newMeans
        if moved < tol:
            break
    return means, clusters, numIter
