# imitates accumarray with bincount, and assigns afresh at the end.
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for t in range(1, maxIter + 1):
        idx = pairwiseDistances(data, means, distFunc).argmin(1)
        cnt = np.bincount(idx, minlength=k)
        used = cnt > 0
        C = means.copy()
        for col in range(data.shape[1]):
            C[used, col] = np.bincount(idx, data[:, col], k)[used] / cnt[used]
        step = np.sqrt(((C - means) ** 2).sum(1))
        means = C
        if all(step < tol):
            break
    return means, pairwiseDistances(data, means, distFunc).argmin(1), t
