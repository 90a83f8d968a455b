# Three plain loops.
def recolorImage(image, palette):
    height, width = image.shape[0], image.shape[1]
    colours = palette.astype(float)
    result = np.zeros_like(image)
    for y in range(height):
        for x in range(width):
            pixel = image[y, x].astype(float)
            best = np.inf
            for j in range(len(palette)):
                distance = np.sum((pixel - colours[j]) ** 2)
                if distance < best:
                    best = distance
                    result[y, x] = palette[j]
    return result
