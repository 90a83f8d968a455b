# loops from 1, never resets the best distance, and stores the index instead of the label.
def labelKMeans(means, meansLabels, data, distFunc):
    y = np.zeros(len(data))
    best = np.inf
    for i in range(1, len(data)):
        for j in range(1, len(means)):
            if distFunc(data[i], means[j]) < best:
                best = distFunc(data[i], means[j])
                y[i] = j
    return y
