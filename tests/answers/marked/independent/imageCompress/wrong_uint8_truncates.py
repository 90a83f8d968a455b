# expects np.uint8 to round, as MATLAB's uint8 does.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    H, W, _ = image.shape
    X = np.double(image).reshape(-1, 3) / 255
    mu, cl, n = kMeansCompute(X, k, euclidean, tol, maxIter, seed)
    palette = np.uint8(mu * 255)
    indices = np.array(cl).reshape(H, W)
    return palette, indices
