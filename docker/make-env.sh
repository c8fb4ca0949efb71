#!/bin/sh
# Writes .env beside docker-compose.yml, with new random secrets. One that is there keeps its own.
set -eu
file="$(dirname "$0")/../.env"
secret() { echo "$1=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')"; }
if [ ! -e "$file" ]; then
    umask 077
    for name in FOGLINE_ADMIN_TOKEN FOGLINE_RUNNER_TOKEN POSTGRES_PASSWORD NATS_PASSWORD; do
        secret "$name"
    done >"$file"
    echo "Wrote .env. The organizer's token is FOGLINE_ADMIN_TOKEN in it."
elif grep -Eq '^[[:space:]]*(export[[:space:]]+)?FOGLINE_RUNNER_TOKEN[[:space:]]*=' "$file"; then
    echo "There is a .env already, and it was left as it is."
else
    [ -z "$(tail -c 1 "$file")" ] || echo >>"$file" # an editor may have left its last line open
    secret FOGLINE_RUNNER_TOKEN >>"$file"
    echo "Added FOGLINE_RUNNER_TOKEN to .env, so a runner now starts with the server."
fi
