#!/bin/sh
set -eu

mkdir -p "${folder:?}"
cd "$folder"
ctx instance runtime-properties machine "$(uname -n)"
ctx instance runtime-properties page "$(ctx download-resource-and-render index.html "$PWD/index.html")"
