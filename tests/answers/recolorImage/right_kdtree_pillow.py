# scipy.spatial's tree and a Pillow image, both allowed; scipy.cluster is imported but never used.
from PIL import Image
from scipy.spatial import cKDTree

def recolorImage(image, palette):
    import scipy.cluster.vq
    _, nearest = cKDTree(palette / 255).query(image / 255)
    return Image.fromarray(palette[nearest]).convert("RGB")
