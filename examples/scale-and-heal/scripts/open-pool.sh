#!/bin/sh
set -eu

ctx instance runtime-properties folder "$(mktemp -d "${TMPDIR:-/tmp}/orrery-pool.XXXXXX")"
