# Recursion in place of a loop; each average is built up one row at a time.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)
    means = initialMeans(data, k, seed)

    def iterate(means, done):
        clusters = [min((distFunc(x, m), j) for j, m in enumerate(means))[1] for x in data]
        new, seen = means.copy(), [0] * k
        for x, j in zip(data, clusters):
            seen[j] += 1
            new[j] = x if seen[j] == 1 else new[j] + (x - new[j]) / seen[j]
        if done == maxIter or max(map(euclidean, means, new)) < tol:
            return list(new), clusters, np.array([done])
        return iterate(new, done + 1)

    return iterate(means, 1)
