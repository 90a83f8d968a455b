# keeps MATLAB's end lines and ~=.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for numIter in range(1, maxIter + 1):
        clusters = pairwiseDistances(data, means, distFunc).argmin(axis=1)
        old = means.copy()
        for c in range(k):
            if np.sum(clusters == c) ~= 0:
                means[c] = np.mean(data[clusters == c], axis=0)
            end
        end
        if np.max(np.linalg.norm(means - old, axis=1)) < tol:
            break
    return means, clusters, numIter
