# stops on the average movement of the means, not the largest.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    n = data.shape[0]
    for it in range(1, maxIter + 1):
        idx = np.zeros(n, dtype=int)
        for i in range(n):
            idx[i] = np.argmin([distFunc(data[i, :], means[j, :]) for j in range(k)])
        shift = np.zeros(k)
        for j in range(k):
            if np.any(idx == j):
                mu = np.mean(data[idx == j, :], axis=0)
                shift[j] = np.linalg.norm(mu - means[j, :])
                means[j, :] = mu
        if np.mean(shift) < tol:
            break
    return means, idx, it
