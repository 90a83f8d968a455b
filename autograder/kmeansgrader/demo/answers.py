"""Model-written answers for the made-up class. None of this is a real student's work."""

import re

from ..course import Course
from ..release.masters import filled_masters

LABEL = "*(Model-written for the demo.)*"

LABEL_BY_LOOPS = """\
def labelKMeans(means, meansLabels, data, distFunc):
    dataLabels = []
    for row in data:
        best = 0
        for j in range(len(means)):
            if distFunc(row, means[j]) < distFunc(row, means[best]):
                best = j
        dataLabels.append(meansLabels[best])
    return np.array(dataLabels)
"""
KMEANS_BY_LOOPS = """\
def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)  # given: do not change
    means = initialMeans(data, k, seed)  # given: do not change
    for numIter in range(1, maxIter + 1):
        clusters = labelKMeans(means, np.arange(k), data, distFunc)
        oldMeans = means.copy()
        for j in range(k):
            if np.any(clusters == j):
                means[j] = np.mean(data[clusters == j], axis=0)
        moves = [euclidean(means[j], oldMeans[j]) for j in range(k)]
        if max(moves) < tol:
            break
    return means, clusters, numIter
"""
LOOPS = {"labelKMeans": LABEL_BY_LOOPS, "kMeansCompute": KMEANS_BY_LOOPS}

# The usual slips. Each replaces one function.
TIES_GO_LAST = {"labelKMeans": LABEL_BY_LOOPS.replace(") < dist", ") <= dist")}
NO_COPY = {"kMeansCompute": KMEANS_BY_LOOPS.replace("means.copy()", "means")}
SUM_OF_MOVES = {"kMeansCompute": KMEANS_BY_LOOPS.replace("max(moves)", "sum(moves)")}
FRACTIONAL_BITS = {
    "compressionRatio": """\
def compressionRatio(height, width, k):
    bits = 24 * k + height * width * np.log2(k)
    return bits, 24 * height * width / bits
"""
}
OUT_OF_TIME = {
    "imageCompress": "def imageCompress(image, k, tol=1e-3, maxIter=100, seed=None):\n    pass\n"
}
TOOLBOX = {
    "recolorImage": """\
from scipy.cluster.vq import vq

def recolorImage(image, palette):
    nearest, _ = vq(image.reshape(-1, 3) / 255, palette / 255)
    return palette[nearest].reshape(image.shape)
"""
}

APPLICATIONS = {
    "applications_1": "Civil engineering: finding cracks in bridge decks. Photos from a drone go "
    "in, and a map of the cracks comes out. A real report would cite its source here.",
    "applications_2": "Mechanical engineering: telling when a bearing will fail. Its vibration "
    "goes in, and its remaining hours come out. A real report would cite its source here.",
}
REFLECTIONS = [
    "I did not expect the start to matter so much: one seed gave 100% and another got stuck. "
    "Stepping through the iterations taught me more than the formula in the lecture did.",
    "Our loop ran once and stopped, because two names pointed at one array. I will not forget "
    "that. The picture made the project worth it, but the report took longer than advertised.",
    "Writing the distances as one table was the step from MATLAB that the reading left out.",
]


def model_answers(course: Course) -> dict[str, str]:
    """Every answer cell of the master notebooks, as a student would have typed it."""
    cells = [cell for notebook in filled_masters(course).values() for cell in notebook]
    markers = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
    return {
        cell.grade_id: markers.sub("", cell.source).strip()
        for cell in cells
        if cell.role == "solution" and not cell.grade_id.startswith("reflection_")
    }


def report_answers(members: dict[str, str]) -> dict[str, str]:
    """What a team writes about itself. `members` are names by username."""
    answers = {cell: f"{text} {LABEL}" for cell, text in APPLICATIONS.items()}
    answers["team"] = "\n".join(f"- {name} ({username})" for username, name in members.items())
    for place, (name, text) in enumerate(zip(members.values(), REFLECTIONS, strict=False), 1):
        answers[f"reflection_{place}"] = f"Written by: {name}\n\n{text} {LABEL}"
    return answers
