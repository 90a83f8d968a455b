# collects rows in one list per cluster, with a flag and prints.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    numIter = 0
    keepGoing = 1
    while keepGoing == 1:
        bins = [[] for j in range(k)]
        clusters = np.zeros((len(data), 1))
        for i in range(len(data)):
            d = [distFunc(data[i, :], means[j, :]) for j in range(k)]
            clusters[i, 0] = d.index(min(d))
            bins[d.index(min(d))].append(data[i, :])
        worst = 0
        for j in range(k):
            if bins[j] != []:
                avg = sum(bins[j]) / len(bins[j])
                worst = max(worst, euclidean(avg, means[j, :]))
                means[j, :] = avg
        numIter = numIter + 1
        print('iter %d, moved %f' % (numIter, worst))
        if worst < tol or numIter == maxIter:
            keepGoing = 0
    return means, clusters, numIter
