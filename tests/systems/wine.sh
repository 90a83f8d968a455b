#!/usr/bin/env bash
# Runs the student's side and `demo` with Python for Windows, under Wine.
# Needs micromamba, uv, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
# Usage: wine.sh FOLDER. The first run installs into FOLDER, and later ones reuse it.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1" && cd "$1"
export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml="
home=$PWD/python

# Under Wine, Python needs pipes for its standard streams.
python() { : | wine "$home/python.exe" "$@" 2>&1 | cat; }

if [ ! -e installed ]; then
  rm -rf "$home"
  micromamba create --quiet --yes --prefix "$home" --platform win-64 -c conda-forge python=3.12
  rm -r python/lib python/DLLs/_wmi.pyd  # one is mistaken for Lib; the other fails under Wine
  # Wheels built with Rust need a function that Wine 8 has under another name.
  printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >prng.def
  x86_64-w64-mingw32-ld --shared --entry 0 -o "$home/bcryptprimitives.dll" prng.def
  # Wine loses an empty message when its pipe is polled, which stalls any ProcessPoolExecutor.
  sed -i 's/send_bytes(b"")/send_bytes(b".")/' python/Lib/concurrent/futures/process.py
  python -m ensurepip
  python -m pip install --quiet alembic  # its own pip, which makes alembic.exe
  touch installed
fi
uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.12 \
  --target "$home/Lib/site-packages" --reinstall-package kmeans-course "$project"
rm -rf run
python "$project/tests/systems/smoke.py" run
