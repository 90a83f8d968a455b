# writes && in the while condition.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    iters = 0
    maxMove = np.inf
    while iters < maxIter && maxMove >= tol:
        dists = pairwiseDistances(data, means, distFunc);
        clusters = np.argmin(dists, axis=1);
        maxMove = 0;
        for m in range(k):
            mask = clusters == m;
            if mask.any():
                centre = data[mask].mean(axis=0);
                maxMove = max(maxMove, euclidean(centre, means[m]));
                means[m] = centre;
        iters = iters + 1;
    return means, clusters, iters
