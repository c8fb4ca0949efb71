#!/bin/sh
# Writes .env beside docker-compose.yml, with new random secrets. It never replaces one.
set -eu
file="$(dirname "$0")/../.env"
if [ -e "$file" ]; then
    echo "There is a .env already, and it was left as it is."
    exit
fi
umask 077
for name in FOGLINE_ADMIN_TOKEN POSTGRES_PASSWORD NATS_PASSWORD; do
    echo "$name=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')"
done >"$file"
echo "Wrote .env. The organizer's token is FOGLINE_ADMIN_TOKEN in it."
