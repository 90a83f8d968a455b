"""Menus and sliders. Whatever is typed into one is either used or visibly put right."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

from .arguments import LARGEST_SEED
from .runs import SEED, SEEDS, TOLERANCES


def row(*children: Any) -> widgets.HBox:
    """Controls side by side, wrapping in a narrow window."""
    return widgets.HBox(children, layout={"flex_flow": "row wrap", "align_items": "center"})


def labelled(label: str, width: int) -> dict[str, Any]:
    layout = {"width": f"{width}px", "margin": "2px 14px 2px 2px"}
    return {"description": label, "style": {"description_width": "initial"}, "layout": layout}


def menu(label: str, options: Sequence[Any], value: Any, width: int) -> widgets.Dropdown:
    return widgets.Dropdown(options=options, value=value, **labelled(label, width))


def seed_box() -> Any:
    return _number_box("Seed", SEEDS, SEED, LARGEST_SEED)


def tolerance_box(value: float, largest_stop: float = TOLERANCES[-1]) -> Any:
    stops = [tol for tol in TOLERANCES if tol <= largest_stop]
    return _number_box("Tolerance", stops, value, TOLERANCES[-1])


def _number_box(label: str, stops: Sequence[float], value: float, most: float) -> Any:
    """A box for any number from the first stop up to `most`. Its .slider goes from stop to stop.

    A SelectionSlider's own readout will not do: it can be typed over, and nothing hears of it.
    """
    is_whole = isinstance(value, int)
    kind = widgets.BoundedIntText if is_whole else widgets.BoundedFloatText
    box = kind(value, min=stops[0], max=most, **labelled(label, 115 if is_whole else 155))
    box.layout.margin = "2px"
    box.step = 1 if is_whole else None
    layout = {"width": "100px", "margin": "2px 14px 2px 0"}
    box.slider = widgets.SelectionSlider(options=stops, value=value, readout=False, layout=layout)

    def follow(change: Any) -> None:
        # Not a link: the slider must not round what was typed.
        nearest = min(stops, key=lambda stop: abs(stop - box.value))
        if change.owner is box:
            box.slider.value = nearest
        elif change.new != nearest:
            box.value = change.new

    box.observe(follow, "value")
    box.slider.observe(follow, "value")
    return box


def with_slider(box: Any) -> widgets.HBox:
    return widgets.HBox([box, box.slider])
