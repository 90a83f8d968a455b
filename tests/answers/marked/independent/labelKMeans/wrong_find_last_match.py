# scans for the minimum without a break, so a tie goes to the last mean.
def labelKMeans(means, meansLabels, data, distFunc):
    out = np.zeros(len(data))
    for i in range(len(data)):
        d = [distFunc(data[i], m) for m in means]
        for j in range(len(d)):
            if d[j] == min(d):
                out[i] = meansLabels[j]
    return out
