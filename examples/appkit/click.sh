#!/usr/bin/env bash
# click.sh PROGRAM: clicks in the program's window, prints the line that it answers with, and ends it.
# It needs a display, such as that of xvfb-run.
set -euo pipefail
# GNUstep keeps its settings, and finds its notification server, in these folders.
scratch=$(mktemp -d)
printf 'GNUSTEP_USER_DIR=%s\nGNUSTEP_USER_DEFAULTS_DIR=%s\n' "$scratch" "$scratch" >"$scratch/conf"
export HOME=$scratch TEMP=$scratch GNUSTEP_CONFIG_FILE=$scratch/conf
gdnc --no-fork &>"$scratch/log" &
started=($!)
trap 'kill -KILL "${started[@]}" || true; cat "$scratch/log" >&2; rm -rf "$scratch"' EXIT

# A program would otherwise start a server of its own, and may stall while it waits for that.
for _ in {1..300}; do
  ! compgen -G "$scratch/NSMessagePort/names/*" >/dev/null || break
  sleep 0.1
done
exec 3< <(exec "$1" 2>>"$scratch/log")
started+=($!)

window=$(timeout 120 xdotool search --sync --onlyvisible --name '^miniobjc$')
# GNUstep loses a click if it reads the press and the release at once, as it may while it starts.
for _ in {1..60}; do
  xdotool mousemove --window "$window" 120 50 sleep 0.3 mousedown 1 sleep 0.3 mouseup 1
  if read -r -t 1 answer <&3; then
    echo "$answer"
    exit
  fi
done
exit 1
