#!/bin/sh
set -eu

folder=$(ctx instance runtime-properties folder 2>/dev/null) || exit 0
rm -rf "$folder"
