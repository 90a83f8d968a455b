# loops over the means and overwrites rows that get strictly closer.
def labelKMeans(means, meansLabels, data, distFunc):
    best = np.inf * np.ones(len(data))
    lab = np.zeros(len(data))
    for j in range(len(means)):
        d = np.array([distFunc(x, means[j]) for x in data])
        lab[d < best] = meansLabels[j]
        best = np.minimum(best, d)
    return lab
