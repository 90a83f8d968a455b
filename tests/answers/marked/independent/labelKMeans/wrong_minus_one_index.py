# subtracts 1 from argmin to "convert from MATLAB".
def labelKMeans(means, meansLabels, data, distFunc):
    D = pairwiseDistances(data, means, distFunc)
    I = np.argmin(D, axis=1) - 1   # python starts at 0
    return np.array(meansLabels)[I]
