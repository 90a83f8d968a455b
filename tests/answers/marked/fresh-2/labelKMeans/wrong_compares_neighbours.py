# compares each mean only with the one before it.
def labelKMeans(means, meansLabels, data, distFunc):
    out = []
    for p in data:
        pick = 0
        for j in range(1, len(means)):
            if distFunc(p, means[j]) < distFunc(p, means[j - 1]):
                pick = j
        out.append(meansLabels[pick])
    return out
