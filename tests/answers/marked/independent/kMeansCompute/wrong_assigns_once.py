# assigns the rows once, before the loop, and never again.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    D = pairwiseDistances(data, means, distFunc)
    clusters = np.argmin(D, axis=1)
    numIter = 0
    while numIter < maxIter:
        numIter = numIter + 1
        temp = means.copy()
        for a in range(k):
            if any(clusters == a):
                means[a] = np.mean(data[clusters == a], axis=0)
        if np.max(np.linalg.norm(means - temp, axis=1)) < tol:
            print("converged!")
            break
    return means, clusters, numIter
