# the helper searches from the last mean down, so a tie goes to the last.
def closest(pt, C, f):
    best = len(C) - 1
    for j in range(len(C) - 2, -1, -1):
        if f(pt, C[j]) < f(pt, C[best]):
            best = j
    return best

def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for numIter in range(1, maxIter + 1):
        clusters = np.array([closest(p, means, distFunc) for p in data])
        old = np.copy(means)
        for j in range(k):
            if j in clusters:
                means[j] = data[clusters == j].mean(0)
        if np.linalg.norm(means - old, axis=1).max() < tol:
            break
    return means, clusters, numIter
