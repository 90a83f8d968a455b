# rounds the means before scaling back, leaving only 0 and 255.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    height, width, ch = np.shape(image)
    scaled = image.astype(float) / 255
    out = kMeansCompute(scaled.reshape(height * width, ch), k, euclidean, tol, maxIter, seed)
    palette = np.round(out[0]) * 255
    indices = np.reshape(out[1], (height, width))
    return palette, indices
