# written for exactly three means, with ties to the last.
def labelKMeans(means, meansLabels, data, distFunc):
    out = []
    for x in data:
        a, b, c = distFunc(x, means[0]), distFunc(x, means[1]), distFunc(x, means[2])
        if a < b and a < c:
            out.append(meansLabels[0])
        elif b < a and b < c:
            out.append(meansLabels[1])
        else:
            out.append(meansLabels[2])
    return out
