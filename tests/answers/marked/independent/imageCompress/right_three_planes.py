# builds the pixel table from the R, G and B planes.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    R = image[:, :, 0] / 255
    G = image[:, :, 1] / 255
    B = image[:, :, 2] / 255
    X = np.column_stack((R.flatten(), G.flatten(), B.flatten()))
    C, idx, its = kMeansCompute(X, k, euclidean, tol, maxIter, seed)
    print('done in', its)
    return np.floor(C * 255 + 0.5), np.reshape(idx, R.shape)
