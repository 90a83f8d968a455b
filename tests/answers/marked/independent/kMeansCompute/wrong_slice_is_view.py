# means[:, :] is a view, not a copy, so it always stops after one iteration.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for count in range(1, maxIter + 1):
        means_old = means[:, :]
        # step 1: assign
        assign = np.argmin(pairwiseDistances(data, means, distFunc), axis=1)
        # step 2: move
        for j in range(k):
            members = data[assign == j, :]
            if members.shape[0] > 0:
                means[j, :] = np.sum(members, axis=0) / members.shape[0]
        # step 3: check
        moved = [euclidean(means[j, :], means_old[j, :]) for j in range(k)]
        if max(moved) < tol:
            break
    return means, assign, count
