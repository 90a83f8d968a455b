# one norm of all the changes, and a count from 0.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for i in range(maxIter):
        D = pairwiseDistances(data, means, distFunc)
        clusters = np.argmin(D, 1)
        prev = means.copy()
        for c in range(k):
            pts = data[clusters == c]
            if pts.size:
                means[c] = pts.mean(axis=0)
        delta = np.linalg.norm(means - prev)
        if delta < tol:
            break
    return means, clusters, i
