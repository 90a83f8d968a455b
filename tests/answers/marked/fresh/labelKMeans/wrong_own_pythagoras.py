# works the distance out itself, in two dimensions.
def labelKMeans(means, meansLabels, data, distFunc):
    dataLabels = []
    for i in range(len(data)):
        options = []
        for j in range(len(means)):
            options.append(np.sqrt((data[i][0] - means[j][0]) ** 2 + (data[i][1] - means[j][1]) ** 2))
        dataLabels.append(meansLabels[np.argmin(options)])
    return dataLabels
