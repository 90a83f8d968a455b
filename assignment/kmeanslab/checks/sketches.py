"""Small pictures of an expected result and the student's, as self-contained <img> tags."""

import base64
from typing import Any

import numpy as np

from .values import numbers, shaped
from .wording import Finding

_SIZE, _MARGIN = 190, 16
# A colour and a shape each, both of which stay apart for colour-blind readers.
_MARKS = (
    '<circle r="5" fill="#0072B2"/>',
    '<path d="M-5-5h10v10h-10z" fill="#E69F00"/>',
    '<path d="M0-6L6 5H-6z" fill="#009E73"/>',
    '<path d="M0-6L6 0L0 6L-6 0z" fill="#CC79A7"/>',
    '<path d="M0 6L6-5H-6z" fill="#56B4E9"/>',
)
_UNKNOWN = '<circle r="5" fill="none" stroke="#666"/>'
_RING = '<circle r="10" fill="none" stroke="#D55E00" stroke-width="2"/>'
_CROSS = '<path d="M-6-6L6 6M-6 6L6-6" stroke="#000" stroke-width="2"/>'


def sketches(finding: Finding) -> tuple[str, str, str] | None:
    """The expected picture, the student's and a caption; None where a picture would not help."""
    if finding.kind != "wrong":
        return None
    given, want, got = finding.inputs(), {}, {}
    for name, expected, returned in finding.comparison():
        want[name], got[name] = expected, shaped(numbers(returned), expected)
    if any(value is None for value in got.values()):
        return None
    if "data" in given:
        return _scatters(given, want, got)
    for name in ("image", "palette"):
        if name in want and want[name].size <= 3 * 36:
            return _swatches(want[name], "expected"), _swatches(got[name], "yours"), "As colours."
    return None


def _scatters(given: dict[str, Any], want: Any, got: Any) -> tuple[str, str, str] | None:
    data = numbers(given["data"])
    if data.shape[1] != 2 or len(data) > 30:
        return None
    want, got = (given | side for side in (want, got))
    groups = "clusters" if "clusters" in want else "dataLabels"
    means = [side.get("newMeans", side["means"]) for side in (want, got)]
    names = list(given.get("meansLabels", range(len(means[0]))))
    everything = np.vstack([data, means[0]])
    low, span = everything.min(axis=0), np.ptp(everything, axis=0)
    scale = (_SIZE - 2 * _MARGIN) / (span.max() or 1)

    def at(point: np.ndarray, mark: str) -> str:
        x, y = _SIZE / 2 + (point - low - span / 2) * scale * [1, -1]
        return f'<g transform="translate({x:.1f} {y:.1f})">{mark}</g>' if np.isfinite(x + y) else ""

    def scatter(side: Any, crosses: np.ndarray, whose: str) -> str:
        marks = dict(zip(names, _MARKS, strict=False))
        drawn = [
            at(point, marks.get(group, _UNKNOWN) + _RING * bool(group != right))
            for point, group, right in zip(data, side[groups], want[groups], strict=True)
        ]
        drawn += [at(mean, _CROSS) for mean in crosses]
        return _image("".join(drawn), _SIZE, _SIZE, f"Scatter plot of the rows and means: {whose}")

    caption = "Crosses are means. A ring marks a row that differs."
    return scatter(want, means[0], "expected"), scatter(got, means[1], "yours"), caption


def _swatches(colours: Any, whose: str) -> str:
    rows = np.nan_to_num(colours).clip(0, 255).astype(int).reshape(-1, *colours.shape[-2:])
    squares = [
        f'<rect x="{20 * x + 1}" y="{20 * y + 1}" width="18" height="18" fill="rgb({r},{g},{b})"/>'
        for y, row in enumerate(rows)
        for x, (r, g, b) in enumerate(row)
    ]
    return _image("".join(squares), 20 * rows.shape[1], 20 * len(rows), f"The colours: {whose}")


def _image(shapes: str, width: int, height: int, alt: str) -> str:
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<rect width="100%" height="100%" rx="4" fill="#fff" stroke="#bbb"/>{shapes}</svg>'
    )
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    return f'<img alt="{alt}" src="{source}" style="max-width:100%">'
