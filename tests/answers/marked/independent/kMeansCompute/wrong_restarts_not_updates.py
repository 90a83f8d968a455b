# treats each iteration as a new random guess and keeps the best; never averages.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    bestScore = np.inf
    for trial in range(maxIter):
        guess = initialMeans(data, k, trial)
        D = pairwiseDistances(data, guess, distFunc)
        score = np.mean(np.min(D, axis=1))
        if score < bestScore:
            bestScore = score
            means = guess
            clusters = np.argmin(D, axis=1)
        if bestScore < tol:
            break
    return means, clusters, trial + 1
