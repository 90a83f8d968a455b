# uses MATLAB's ./ operator.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    [m, n, p] = image.shape;
    img = image ./ 255;
    [cent, lbl, it] = kMeansCompute(img.reshape(m * n, p), k, euclidean, tol, maxIter, seed);
    palette = np.round(cent * 255);
    indices = lbl.reshape(m, n);
    return palette, indices
