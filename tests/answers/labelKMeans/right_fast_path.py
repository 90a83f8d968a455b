# Expands the square when distFunc is euclidean; searches backwards with <= otherwise.
import sys

def labelKMeans(means, meansLabels, data, distFunc):
    if distFunc is euclidean:
        return meansLabels[((means ** 2).sum(1) - 2 * data @ means.T).argmin(1)]
    out = np.empty(len(data), dtype=object)
    for i, x in enumerate(data):
        best = sys.float_info.max
        for j in reversed(range(len(means))):
            if (d := distFunc(list(x), list(means[j]))) <= best:
                best, out[i] = d, meansLabels[j]
    return out
