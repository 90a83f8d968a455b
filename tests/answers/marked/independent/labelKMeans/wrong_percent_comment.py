# has a MATLAB % comment.
def labelKMeans(means, meansLabels, data, distFunc):
    nPts = data.shape[0]
    result = np.zeros(nPts, dtype=int)
    % go through all of the points
    for p in range(nPts):
        dvec = [distFunc(data[p], means[q]) for q in range(len(means))]
        result[p] = meansLabels[np.argmin(dvec)]
    return result
