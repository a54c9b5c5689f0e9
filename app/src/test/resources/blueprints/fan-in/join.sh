#!/bin/sh
# Appends the source to the target's list, and raises a counter on the source.
set -eu
me=$(ctx source instance id)
members=$(ctx -j target instance runtime-properties members)
members=${members%]}
[ "$members" = "[" ] || members="$members,"
ctx target instance runtime-properties members "@$members\"$me\"]"

joined=$(ctx -j source instance runtime-properties joined 2>/dev/null) || joined=0
ctx source instance runtime-properties joined "@$((joined + 1))"
