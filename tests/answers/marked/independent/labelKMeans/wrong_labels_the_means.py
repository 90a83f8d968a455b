# finds the nearest row to each mean and labels only those rows.
def labelKMeans(means, meansLabels, data, distFunc):
    dataLabels = np.zeros(len(data))
    for m in range(len(means)):
        d = []
        for x in data:
            d.append(distFunc(means[m], x))
        dataLabels[np.argmin(d)] = meansLabels[m]
    print(dataLabels)
    return dataLabels
