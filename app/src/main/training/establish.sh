#!/bin/sh
set -e
ctx source instance runtime-properties peer "$(ctx target instance runtime-properties name)"
