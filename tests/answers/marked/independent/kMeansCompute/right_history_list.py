# keeps every set of means in a history, with a helper.
def oneStep(X, C, f):
    who = np.array([min(range(len(C)), key=lambda j: f(x, C[j])) for x in X])
    rows = [X[who == j].mean(axis=0) if j in who else C[j] for j in range(len(C))]
    return np.array(rows), who

def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    hist = [means]
    while len(hist) <= maxIter:
        C, who = oneStep(data, hist[-1], distFunc)
        hist.append(C)
        if np.linalg.norm(hist[-1] - hist[-2], axis=1).max() < tol:
            break
    return hist[-1], who, len(hist) - 1
