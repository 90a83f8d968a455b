# clusters red, green and blue separately and keeps the last channel's indices.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    H, W = image.shape[:2]
    palette = np.zeros((k, 3))
    for ch in range(3):
        layer = image[:, :, ch].reshape(H * W, 1) / 255
        m, c, n = kMeansCompute(layer, k, euclidean, tol, maxIter, seed)
        palette[:, ch] = np.round(m[:, 0] * 255)
    return palette, c.reshape(H, W)
