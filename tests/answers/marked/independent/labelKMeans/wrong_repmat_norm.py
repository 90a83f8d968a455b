# uses the 2-norm on a tiled row and ignores distFunc.
def labelKMeans(means, meansLabels, data, distFunc):
    n = np.shape(data)[0]
    k = np.shape(means)[0]
    labels = np.zeros(n, dtype=int)
    for r in range(n):
        rep = np.tile(data[r, :], (k, 1))
        dist = np.linalg.norm(rep - means, axis=1)
        labels[r] = meansLabels[np.argmin(dist)]
    return labels
