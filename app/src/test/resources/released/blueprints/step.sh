#!/bin/sh -e
step=$(ctx operation name)
step=${step##*.}
if [ "$step" = "${FAIL-}" ]; then exit 3; fi
if [ "$step" = "${HOLD-}" ]; then
  : >"$HELD"
  sleep 600
fi
echo "$step: größer ✓"
ctx instance runtime-properties "$step" "${note-done}"
