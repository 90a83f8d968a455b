# grows an empty list by assigning to it, as MATLAB allows.
def labelKMeans(means, meansLabels, data, distFunc):
    dataLabels = []
    for i in range(0, len(data)):
        distances = np.zeros(len(means))
        for j in range(0, len(means)):
            distances[j] = distFunc(data[i, :], means[j, :])
        dataLabels[i] = meansLabels[np.argmin(distances)]
    return dataLabels
