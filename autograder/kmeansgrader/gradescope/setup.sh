#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
cd /autograder/source
chmod o= /autograder

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
  ca-certificates libseccomp2 python3-venv

# uv fetches the Python named in .python-version, if the image has another.
python3 -m venv /opt/uv
/opt/uv/bin/pip install --no-cache-dir uv
export UV_PYTHON_INSTALL_DIR=/opt/python UV_NO_CACHE=1
/opt/uv/bin/uv venv /opt/kmeans
/opt/uv/bin/uv pip install --python /opt/kmeans --compile-bytecode --requirements requirements.txt
cp -r packages/. /opt/kmeans/lib/python3*/site-packages/

# A broken image should fail now, and not on a student's upload.
/opt/kmeans/bin/python -I -m kmeansgrader.gradescope.run /autograder --check
