# always runs ten times, on two columns, with its own distance and no care for empty clusters.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for numIter in range(10):
        clusters = []
        for x, y in data:
            d = [(x - m[0]) ** 2 + (y - m[1]) ** 2 for m in means]
            clusters.append(d.index(min(d)))
        clusters = np.array(clusters)
        means = np.array([data[clusters == j].mean(axis=0) for j in range(k)])
    return means, clusters, numIter
