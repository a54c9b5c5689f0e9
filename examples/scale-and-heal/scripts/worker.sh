#!/bin/sh
# A worker runs for as long as its file exists.
set -eu

file=$POOL/$(ctx instance id)
case $(ctx operation name) in
  *.start) date >"$file" ;;
  *.stop) rm -f "$file" ;;
  *.check_status) [ -e "$file" ] || ctx abort-operation "the worker is gone" ;;
esac
