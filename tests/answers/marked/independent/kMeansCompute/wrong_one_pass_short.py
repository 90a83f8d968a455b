# copies MATLAB's 1:maxIter as range(1, maxIter), so it allows one iteration too few.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    clusters = np.zeros(len(data))
    numIter = 0
    for ii in range(1, maxIter):
        numIter = ii
        for jj in range(len(data)):
            d = np.zeros(k)
            for kk in range(k):
                d[kk] = distFunc(data[jj, :], means[kk, :])
            clusters[jj] = np.argmin(d)
        err = 0
        for kk in range(k):
            rows = np.where(clusters == kk)[0]
            if rows.size != 0:
                m = np.mean(data[rows, :], 0)
                err = max(err, np.linalg.norm(m - means[kk, :]))
                means[kk, :] = m
        if err < tol:
            break
    return means, clusters, numIter
