"""What the notebooks' first cell does on Google Colab, once it has found the project's folder."""

import subprocess
import sys
from importlib import invalidate_caches
from importlib.util import find_spec

# What kmeanslab needs beyond NumPy, SciPy, Matplotlib and Jupyter, with pip's name for each.
PACKAGES = {name: name for name in ("mistune", "nh3", "openpyxl", "parso", "typst")}
PACKAGES["pypandoc"] = "pypandoc_binary"


def install_missing() -> None:
    """Install only what is absent: a newer ipywidgets or IPython would break Colab."""
    if missing := [package for module, package in PACKAGES.items() if not find_spec(module)]:
        print(f"Installing {', '.join(missing)} ...", flush=True)
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *missing], check=True)
        invalidate_caches()
    print("Ready. Go on with the next cell.")
