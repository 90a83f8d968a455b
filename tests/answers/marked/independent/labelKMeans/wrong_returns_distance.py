# returns each row's smallest distance and never looks up a label.
def labelKMeans(means, meansLabels, data, distFunc):
    table = np.zeros((len(data), len(means)))
    for a in range(len(data)):
        for b in range(len(means)):
            table[a][b] = distFunc(data[a], means[b])
    dataLabels = np.min(table, axis=1)
    return dataLabels
