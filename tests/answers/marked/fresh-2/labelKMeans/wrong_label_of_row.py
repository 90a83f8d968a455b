# looks the label up by the row's number.
def labelKMeans(means, meansLabels, data, distFunc):
    labels = []
    for i in range(len(data)):
        dist = np.zeros(len(means))
        for j in range(len(means)):
            dist[j] = distFunc(data[i], means[j])
        closest = np.argmin(dist)
        labels.append(meansLabels[i])
    return labels
