# indexes the means with round brackets in one place.
def findGroups(X, C, distFunc):
    g = np.zeros(X.shape[0], int)
    for i in range(X.shape[0]):
        dmin = float('inf')
        for j in range(C.shape[0]):
            d = distFunc(X[i], C(j))
            if d < dmin:
                dmin = d
                g[i] = j
    return g

def moveMeans(X, C, g):
    out = C.copy()
    for j in set(g):
        out[j] = X[g == j].mean(axis=0)
    return out

def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for n in range(maxIter):
        g = findGroups(data, means, distFunc)
        last, means = means, moveMeans(data, means, g)
        if np.linalg.norm(last - means, axis=1).max() < tol:
            break
    return means, g, n + 1
