# np.mean without an axis averages all coordinates into one number.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    numIter = 0
    for i in range(maxIter):
        numIter += 1
        clusters = np.array([np.argmin([distFunc(x, mu) for mu in means]) for x in data])
        centroids = means.copy()
        for j in range(k):
            X = data[clusters == j]
            if len(X) == 0:
                continue
            centroids[j, :] = np.mean(X)
        e = np.linalg.norm(centroids - means, axis=1)
        means = centroids
        if e.max() < tol:
            break
    return means, clusters, numIter
