# compares the squared movement with tol.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    steps = 0
    biggest = np.inf
    while biggest >= tol and steps < maxIter:
        nearest = np.argmin(pairwiseDistances(data, means, distFunc), 1)
        updated = np.array([data[nearest == j].mean(axis=0) if (nearest == j).any() else means[j] for j in range(k)])
        biggest = np.max(np.sum((updated - means) ** 2, axis=1))
        means = updated
        steps += 1
    return means, nearest, steps
