# MATLAB style: weights in a matrix, a fresh assignment at the end, an n×1 column and a float count.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)
    means = initialMeans(data, k, seed)
    numIter = 0.0
    idx = np.ravel(labelKMeans(means, np.arange(k), data, distFunc))
    for _ in range(maxIter):
        W = (idx == np.arange(k)[:, None]) * 1.0
        sizes = W.sum(axis=1, keepdims=True)
        new = np.where(sizes > 0, (W / np.maximum(sizes, 1)) @ data, means)
        step = np.sqrt(((new - means) ** 2).sum(axis=1))
        means = new
        idx = np.ravel(labelKMeans(means, np.arange(k), data, distFunc))
        numIter += 1
        print("iteration", numIter, "step", step)
        if not any(step >= tol):
            break
    return np.asmatrix(means), idx.reshape(-1, 1).astype(float), numIter
