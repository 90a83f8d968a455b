# asks for only two of kMeansCompute's three outputs, as MATLAB allows.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    sz = image.shape
    pixels = image.reshape(sz[0] * sz[1], 3) / 255.0
    [colours, idx] = kMeansCompute(pixels, k, euclidean, tol, maxIter, seed)
    palette = np.rint(colours * 255).astype(np.uint8)
    return palette, idx.reshape(sz[0], sz[1])
