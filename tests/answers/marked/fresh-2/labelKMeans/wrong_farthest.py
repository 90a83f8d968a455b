# keeps the largest distance.
def labelKMeans(means, meansLabels, data, distFunc):
    labels = np.zeros(len(data), int)
    for i, p in enumerate(data):
        top = 0
        for j, c in enumerate(means):
            if distFunc(p, c) > top:
                top = distFunc(p, c)
                labels[i] = meansLabels[j]
    return labels
