# starts the best distance at 1000, so far-away rows get no real label.
def labelKMeans(means, meansLabels, data, distFunc):
    dataLabels = []
    for point in data:
        smallest = 1000
        lab = 0
        j = 0
        while j < len(means):
            dd = distFunc(point, means[j])
            if dd < smallest:
                smallest = dd
                lab = meansLabels[j]
            j = j + 1
        dataLabels.append(lab)
    return np.array(dataLabels)
