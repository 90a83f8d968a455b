# assigns the rows, and never moves a mean.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    clusters = []
    for x in data:
        clusters.append(np.argmin([distFunc(x, m) for m in means]))
    numIter = 1
    return means, np.array(clusters), numIter
