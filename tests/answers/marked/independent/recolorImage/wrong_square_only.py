# uses len(image) for both sides, so only square pictures work.
def recolorImage(image, palette):
    N = len(image)
    out = np.zeros((N, N, 3), dtype=np.uint8)
    for y in range(N):
        D = pairwiseDistances(image[y, 0:N, :], palette, euclidean)
        for x in range(N):
            out[y, x, :] = palette[np.argmin(D[x, :]), :]
    return out
