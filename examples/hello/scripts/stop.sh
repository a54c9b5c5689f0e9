#!/bin/sh
# Ends the server by taking away its lease. A stored process id could be another's after a reboot.
set -eu

home=$(ctx instance runtime-properties home 2>/dev/null) || exit 0

for run in "$home"/run.*; do
  rm -f "$run/lease"
  # The server removes this file last. One that was killed never will, so the wait has an end.
  tenths=0
  while [ -e "$run/url" ] && [ "$tenths" -lt 50 ]; do
    sleep 0.1
    tenths=$((tenths + 1))
  done
  rm -rf "$run"
done

ctx instance runtime-properties url @null
