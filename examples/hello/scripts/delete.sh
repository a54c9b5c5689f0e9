#!/bin/sh
# Removes the server's folder, if create got as far as to leave one.
set -eu

home=$(ctx instance runtime-properties home 2>/dev/null) || exit 0
rm -rf "$home"
