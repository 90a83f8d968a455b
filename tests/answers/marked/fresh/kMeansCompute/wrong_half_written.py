# works out the distances, and gets no further.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for it in range(maxIter):
        table = np.zeros((len(data), k))
        for i in range(len(data)):
            for j in range(k):
                table[i, j] = distFunc(data[i], means[j])
        # now find the closest one
    raise NotImplementedError()
