# expects min to return value and index, has no empty-cluster guard, and stops when any one mean settles.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    idx = np.zeros(len(data))
    for counter in range(maxIter):
        D = pairwiseDistances(data, means, distFunc)
        for i in range(len(data)):
            [val, pos] = min(D[i, :])
            idx[i] = pos
        mu = np.zeros(means.shape)
        for j in range(k):
            mu[j, :] = np.mean(data[idx == j, :], axis=0)
        diff = np.linalg.norm(mu - means, axis=1)
        means = mu
        if any(diff < tol):
            break
    return means, idx, counter + 1
