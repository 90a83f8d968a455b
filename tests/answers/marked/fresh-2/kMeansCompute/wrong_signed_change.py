# tests the largest signed change of a coordinate.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    count = 0
    done = False
    while not done and count < maxIter:
        count += 1
        clusters = pairwiseDistances(data, means, distFunc).argmin(axis=1)
        nxt = means.copy()
        for j in set(clusters):
            nxt[j] = data[clusters == j].mean(axis=0)
        margin = np.max(nxt - means)
        done = margin < tol
        means = nxt
    return means, clusters, count
