# Two plain loops, as most beginners write it.
def labelKMeans(means, meansLabels, data, distFunc):
    dataLabels = np.zeros(len(data), dtype=int)
    for i in range(len(data)):
        best = np.inf
        nearest = 0
        for j in range(len(means)):
            distance = distFunc(data[i], means[j])
            if distance < best:
                best = distance
                nearest = j
        dataLabels[i] = meansLabels[nearest]
    return dataLabels
