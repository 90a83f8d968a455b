# stops as soon as any one mean has come to rest.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for step in range(maxIter):
        clusters = np.array([min(range(k), key=lambda j: distFunc(x, means[j])) for x in data])
        shifts = []
        for j in range(k):
            mine = data[clusters == j]
            new = mine.mean(axis=0) if len(mine) else means[j]
            shifts.append(euclidean(new, means[j]))
            means[j] = new
        if any(s < tol for s in shifts):
            break
    return means, clusters, step + 1
