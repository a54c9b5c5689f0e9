#!/bin/sh
set -e
ctx instance runtime-properties name "$(ctx instance id)"
ctx logger info "created"
echo "some output"
