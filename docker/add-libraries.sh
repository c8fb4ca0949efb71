#!/bin/sh
# Usage: docker/add-libraries.sh FOLDER "LIBRARY..."
# Adds Python packages for bots to an installed Fogline, and changes none that the runner itself uses.
set -euf
[ -n "$2" ] || exit 0
installed=$(mktemp)
trap 'rm "$installed"' EXIT
python3 -m pip --python "$1/bin/python" list --format=freeze >"$installed"
# shellcheck disable=SC2086
python3 -m pip --python "$1/bin/python" install --quiet --no-cache-dir --constraint "$installed" $2
