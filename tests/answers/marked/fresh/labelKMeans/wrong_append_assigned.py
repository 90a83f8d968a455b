# keeps what append returns.
def labelKMeans(means, meansLabels, data, distFunc):
    found = []
    for x in data:
        best = int(np.argmin([distFunc(x, m) for m in means]))
        found = found.append(meansLabels[best])
    return found
