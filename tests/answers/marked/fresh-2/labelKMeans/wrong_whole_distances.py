# keeps the distances in an array of whole numbers.
def labelKMeans(means, meansLabels, data, distFunc):
    table = np.array([[0] * len(means)] * len(data))
    for i in range(len(data)):
        for j in range(len(means)):
            table[i][j] = distFunc(data[i], means[j])
    return meansLabels[table.argmin(axis=1)]
