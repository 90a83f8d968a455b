# imitates find(d == min(d), 1) in a while loop and returns a column.
def labelKMeans(means, meansLabels, data, distFunc):
    D = pairwiseDistances(data, means, distFunc)
    dataLabels = np.zeros((D.shape[0], 1), dtype=int)
    i = 0
    while i < D.shape[0]:
        hits = np.nonzero(D[i, :] == np.min(D[i, :]))[0]
        dataLabels[i, 0] = meansLabels[hits[0]]
        i += 1
    return dataLabels
