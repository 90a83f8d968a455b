# loops from 1, subtracts in uint8, and stores the index instead of the colour.
def recolorImage(image, palette):
    h, w, c = image.shape
    img2 = np.zeros((h, w, c))
    for i in range(1, h):
        for j in range(1, w):
            d = np.linalg.norm(palette - image[i, j], axis=1)
            img2[i, j] = np.argmin(d)
    return img2
