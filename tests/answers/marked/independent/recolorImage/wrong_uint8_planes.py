# subtracts and squares in uint8, which wraps round.
def recolorImage(image, palette):
    H, W, _ = image.shape
    dist = np.zeros((H, W, len(palette)))
    for p in range(len(palette)):
        dR = image[:, :, 0] - palette[p, 0]
        dG = image[:, :, 1] - palette[p, 1]
        dB = image[:, :, 2] - palette[p, 2]
        dist[:, :, p] = np.sqrt(dR ** 2 + dG ** 2 + dB ** 2)
    return palette[np.argmin(dist, axis=2)]
