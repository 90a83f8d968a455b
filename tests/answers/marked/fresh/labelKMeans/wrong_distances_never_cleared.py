# one list of distances grows over all the rows.
def labelKMeans(means, meansLabels, data, distFunc):
    dists = []
    result = np.zeros(len(data), dtype=int)
    for row in range(data.shape[0]):
        for m in range(means.shape[0]):
            dists.append(distFunc(data[row, :], means[m, :]))
        result[row] = meansLabels[np.argmin(dists)]
    return result
