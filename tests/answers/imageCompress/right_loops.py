# Lists the pixels in two loops, and puts the cluster numbers back in two more.
def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):
    height, width = image.shape[0], image.shape[1]
    scaled = image / 255
    pixels = np.zeros((height * width, 3))
    for y in range(height):
        for x in range(width):
            pixels[y * width + x] = scaled[y, x]
    means, clusters, numIter = kMeansCompute(pixels, k, euclidean, tol, maxIter, seed)
    palette = np.round(np.array(means) * 255).astype(np.uint8)
    indices = np.zeros((height, width), dtype=int)
    for y in range(height):
        for x in range(width):
            indices[y, x] = np.ravel(clusters)[y * width + x]
    return palette, indices
