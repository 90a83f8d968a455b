# keeps the smallest distance, and never looks up a label.
def labelKMeans(means, meansLabels, data, distFunc):
    out = []
    for x in data:
        d = [distFunc(x, m) for m in means]
        out.append(min(d))
    return out
