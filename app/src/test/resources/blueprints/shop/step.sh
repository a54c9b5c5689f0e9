#!/bin/sh
# Notes that it ran, and sets a property named after the operation; a relationship's, on both ends.
# In the folder $work, a file STEP.fail makes it fail, and STEP.hold makes it hang once.
set -eu
operation=$(ctx operation name)
operation=${operation##*.}
if [ "$(ctx type)" = node-instance ]; then
  step=$(ctx node id).$operation
  ctx instance runtime-properties "$operation" ran
  if [ "$operation" = create ]; then
    ctx instance runtime-properties create '@[5, 1.0, 12345678901234567890, null, true, {"é": "1"}]'
  fi
else
  step=$(ctx source node id).$operation
  ctx source instance runtime-properties "$operation" ran
  ctx target instance runtime-properties "$operation" ran
  ctx -j source instance runtime-properties >"${work:?}/web.seen"
  ctx -j target instance runtime-properties >"$work/db.seen"
fi
echo "$step" >>"${work:?}/trace"

if [ -e "$work/$step.fail" ]; then
  cat "$work/$step.fail"
  exit 3
fi
if [ -e "$work/$step.hold" ]; then
  rm "$work/$step.hold"
  sleep 300 &
  printf '%s\n' "$$" "$!" >"$work/pids"
  mv "$work/pids" "$work/$step.held"
  wait
fi
