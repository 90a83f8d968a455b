# the for line has no colon.
def labelKMeans(means, meansLabels, data, distFunc):
    labels = []
    for point in data
        gaps = [distFunc(point, centre) for centre in means]
        labels.append(meansLabels[gaps.index(min(gaps))])
    return np.array(labels)
