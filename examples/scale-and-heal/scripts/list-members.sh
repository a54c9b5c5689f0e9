#!/bin/sh
# A worker has started before its establish, and stopped before its unlink.
set -eu

ctx target instance runtime-properties members "$(ls -m "$(ctx target instance runtime-properties folder)")"
