#!/bin/sh
# Usage, from the project's root: docker/install.sh FOLDER EXTRAS
# Installs Fogline and the games in docker/games into a new environment, with their kernels compiled.
# The image is this folder.
set -eu
folder=$1
set -- ".[$2]"
for game in docker/games/*/ docker/games/*.whl docker/games/*.tar.gz; do
    if [ -e "$game" ]; then set -- "$@" "./$game"; fi
done
python3 -m venv --without-pip "$folder"
python3 -m pip --python "$folder/bin/python" install --quiet --no-cache-dir \
    --constraint constraints.txt "$@"
NUMBA_CACHE_DIR="$folder/kernels" "$folder/bin/fogline" compile
