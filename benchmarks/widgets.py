"""How long the explorers take to answer a slider: python benchmarks/widgets.py [--cpu]

Every move is to a value that the explorer has not shown before. The baseline is `interact` with
pyplot, drawing the same scene at the same size through the inline backend. It gets the explorer's
own caching of the student's results. Times run from setting the control until the picture is
encoded, and leave out the browser. The sweep shows a new k's run first, and then adds the seeds.
"""

import io
import sys
import tempfile
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from statistics import median

import ipywidgets
import matplotlib.pyplot as plt
from IPython.core.displaypub import CapturingDisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from matplotlib_inline.backend_inline import configure_inline_support
from PIL import Image

import kmeanslab
from kmeansgrader.materials import model_functions
from kmeanslab.explorers.painter import DPI, STYLE, WIDTH
from kmeanslab.project import EXPLORER_SETTINGS

MODEL = model_functions()
clock = time.process_time if "--cpu" in sys.argv else time.perf_counter  # --cpu: a busy machine


def steps():
    explorer = kmeanslab.exploreSteps(MODEL["kMeansCompute"], dataset=2)
    explorer.step.value = 3
    return explorer


def sweep():
    return kmeanslab.exploreSweep(MODEL["kMeansCompute"], MODEL["labelKMeans"])


def seconds(control, value):
    start = clock()
    control.value = value
    return clock() - start


def first_and_last(explorer, control, value):
    """Seconds until the first picture, and until the last."""
    start, pictures = clock(), []
    explorer.view.observe(lambda _: pictures.append(clock() - start), "value")
    last = seconds(control, value)
    explorer.view.unobserve_all()
    return min([*pictures, last]), last


def new_values(control):
    """About ten of the control's other values."""
    control = getattr(control, "slider", control)
    if isinstance(control, ipywidgets.IntSlider):
        values = range(control.min + 1, control.max)
    else:
        values = [option[1] if isinstance(option, tuple) else option for option in control.options]
    values = [value for value in values if value != control.value]
    return values[:: -max(1, len(values) // 8)]


def with_interact(explorer, name):
    """Take the control away from the explorer's painter, and give it to interact and pyplot."""

    def draw(value):
        scene = explorer.scene()
        with plt.style.context(STYLE):
            figure = plt.figure(figsize=(WIDTH, scene.height), dpi=DPI)
            scene.backdrop(figure)
            scene.overlay(figure)
            plt.show()
        print(scene.caption())

    explorer.act = lambda action: None
    ipywidgets.interact(draw, value=explorer.controls[name])
    return explorer


def compare(make, name):
    """The median seconds of a move: our first picture, our last, and the baseline's, in turns."""
    times = []
    Path(EXPLORER_SETTINGS).unlink(missing_ok=True)  # or they would open as the last was left
    fast, slow = make(), with_interact(make(), name)
    shown = InteractiveShell.instance().display_pub.outputs
    for value in new_values(fast.controls[name]):
        ours = first_and_last(fast, fast.controls[name], value)
        shown.clear()
        times.append((*ours, seconds(slow.controls[name], value)))
        assert "image/png" in shown[0]["data"], "the baseline drew nothing"
    return map(median, zip(*times, strict=True))


def compression(picture):
    """Seconds to open, then the median and the slowest move, under the heaviest settings."""
    start = clock()
    explorer = kmeanslab.exploreCompression(MODEL["imageCompress"], picture)
    explorer.controls["side"].value = 128  # the largest sample, however busy the machine is
    opening, times = clock() - start, []
    for name, end in (("k", 32), ("limit", 100), ("tol", 0.0001)):
        control = explorer.controls[name]
        times += [seconds(control, value) for value in new_values(control)]
        control.value = end
    assert explorer.picture, explorer.caption
    return opening, median(times), max(times)


def main():
    shell = InteractiveShell.instance(display_pub_class=CapturingDisplayPublisher)
    shell.display_formatter.active_types = shell.display_formatter.format_types
    plt.switch_backend("module://matplotlib_inline.backend_inline")
    configure_inline_support(shell, "inline")  # what a kernel does on start
    print("| Explorer | Control | First picture (ms) | Last (ms) | interact (ms) | Ratio |")
    print("|---|---|--:|--:|--:|--:|")
    sliders = {steps: ("step", "tol", "seed", "k"), sweep: ("limit", "tol", "seed", "k")}
    for make, names in sliders.items():
        for name in names:
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                first, last, theirs = compare(make, name)
            cells = " | ".join(f"{1000 * each:.0f}" for each in (first, last, theirs))
            print(f"| {make.__name__} | {name} | {cells} | {theirs / first:.1f} |")
    print("\n| Picture | Opening (s) | Median move (s) | Slowest move (s) |\n|---|--:|--:|--:|")
    phone = "12 megapixels.jpg"
    Image.fromarray(kmeanslab.readImage("bird_large.tiff")).resize((4000, 3000)).save(phone)
    for picture in ("bird_small.png", "bird_large.tiff", phone):
        cells = " | ".join(f"{value:.2f}" for value in compression(picture))
        print(f"| {picture} | {cells} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main()
