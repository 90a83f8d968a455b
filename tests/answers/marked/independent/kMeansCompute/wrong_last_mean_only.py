# delta is overwritten in the loop, so only the last mean decides when to stop.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    numIter = 0
    done = False
    while not done:
        numIter = numIter + 1
        D = pairwiseDistances(data, means, distFunc)
        clusters = D.argmin(axis=1)
        for c in range(0, k):
            pts = data[clusters == c]
            if len(pts) > 0:
                newC = pts.mean(axis=0)
            else:
                newC = means[c]
            delta = np.sqrt(np.sum((newC - means[c]) ** 2))
            means[c] = newC
        if delta < tol or numIter == maxIter:
            done = True
    print('Finished after', numIter, 'iterations')
    return means, clusters, numIter
