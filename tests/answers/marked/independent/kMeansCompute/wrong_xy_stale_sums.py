# never resets the sums, handles only x and y, ignores distFunc and stops on a signed change.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    sumX = [0] * k; sumY = [0] * k; num = [0] * k
    clusters = [0] * len(data)
    numIter = 0
    while numIter < maxIter:
        for i in range(len(data)):
            x = data[i][0]
            y = data[i][1]
            r = np.sqrt((means[:, 0] - x) ** 2 + (means[:, 1] - y) ** 2)
            c = np.argmin(r)
            clusters[i] = c
            sumX[c] += x
            sumY[c] += y
            num[c] += 1
        old = means.copy()
        for c in range(k):
            means[c, 0] = sumX[c] / num[c]
            means[c, 1] = sumY[c] / num[c]
        numIter += 1
        if np.max(means - old) < tol:
            break
    return means, clusters, numIter
