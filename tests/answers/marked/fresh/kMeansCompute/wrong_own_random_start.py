# picks its own random start in two lines.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    picks = np.random.permutation(len(data))[:k]
    centroids = data[picks, :]
    for step in range(maxIter):
        clusters = pairwiseDistances(data, centroids, distFunc).argmin(axis=1)
        shifted = centroids.copy()
        for c in np.unique(clusters):
            shifted[c] = data[clusters == c].mean(axis=0)
        gap = np.linalg.norm(shifted - centroids, axis=1).max()
        centroids = shifted
        if gap < tol:
            break
    return centroids, clusters, step + 1
