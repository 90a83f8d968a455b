# Plain loops throughout, as most beginners write it.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)
    means = initialMeans(data, k, seed)
    n, d = data.shape
    clusters = np.zeros(n, dtype=int)
    numIter = 0
    while numIter < maxIter:
        numIter += 1
        oldMeans = means.copy()
        for i in range(n):
            best = np.inf
            for j in range(k):
                distance = distFunc(data[i], means[j])
                if distance < best:
                    best = distance
                    clusters[i] = j
        for j in range(k):
            rows = data[clusters == j]
            if len(rows) > 0:
                means[j] = rows.mean(axis=0)
        moves = np.linalg.norm(means - oldMeans, axis=1)
        if moves.max() < tol:
            break
    return means, clusters, numIter
