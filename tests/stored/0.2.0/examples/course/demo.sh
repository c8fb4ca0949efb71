#!/bin/sh
# Usage: FOGLINE_ADMIN_TOKEN=... sh demo.sh URL
# Hands in the example bots, and follows their tournament. The server needs a runner.
set -eu
cd "$(dirname "$0")"
server="--server=${1:-http://127.0.0.1:8000}"

tries=0
until fogline uploads --json "$server" | grep -q '"connected": true'; do
    if [ $((tries += 1)) = 30 ]; then
        echo "No runner has connected. Run docker/make-env.sh, or see the runner's log." >&2
        exit 1
    fi
    sleep 2
done

fogline tournament run demo.toml --no-wait "$server"
hand_in() { fogline submit "$2" --bot "$1" --game lux "$server"; }
hand_in "Relic Seeker" ../lux_bot.py
hand_in Explorer ../contest/bots.py:Explorer
hand_in Homebody ../contest/bots.py:Homebody
fogline tournament run demo.toml "$server"
