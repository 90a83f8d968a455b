# Squares each distance, as some textbooks do, and takes the first of a stable sort.
def labelKMeans(means, meansLabels, data, distFunc):
    squares = np.array([[distFunc(m, x) ** 2 for m in means] for x in data])
    first = np.argsort(squares, axis=1, kind="stable")[:, 0]
    return tuple(int(meansLabels[j]) for j in first)
