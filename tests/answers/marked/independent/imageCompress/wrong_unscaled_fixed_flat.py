# does not divide by 255, hard-codes the settings, does not round and leaves the indices flat.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    pixels = image.reshape(-1, 3)
    palette, indices, numIter = kMeansCompute(pixels, k, euclidean, 0.01, 10)
    print(palette.shape, indices.shape)
    return palette, indices
