# avoids dividing by zero with max(count, 1), which sends an empty cluster's mean to the origin.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    N, dim = data.shape
    for loop in range(maxIter):
        total = np.zeros((k, dim))
        count = np.zeros(k)
        group = []
        for row in data:
            g = int(np.argmin([distFunc(row, m) for m in means]))
            group.append(g)
            total[g] += row
            count[g] += 1
        prev = means.copy()
        for g in range(k):
            means[g] = total[g] / max(count[g], 1)
        if max(np.linalg.norm(means - prev, axis=1)) < tol:
            break
    return means, np.array(group), loop + 1
