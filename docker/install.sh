#!/bin/sh
# Usage, from the project's root: docker/install.sh FOLDER EXTRAS
# Installs Fogline into a new environment, with its kernels compiled. The image is this folder.
set -eu
python3 -m venv --without-pip "$1"
python3 -m pip --python "$1/bin/python" install --quiet --no-cache-dir \
    --constraint constraints.txt ".[$2]"
NUMBA_CACHE_DIR="$1/kernels" "$1/bin/fogline" compile
