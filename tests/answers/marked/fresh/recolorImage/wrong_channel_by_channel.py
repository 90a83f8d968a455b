# picks the nearest value in each channel by itself.
def recolorImage(image, palette):
    out = np.zeros_like(image)
    for ch in range(3):
        gaps = np.abs(image[:, :, ch, None].astype(int) - palette[:, ch])
        out[:, :, ch] = palette[gaps.argmin(axis=2), ch]
    return out
