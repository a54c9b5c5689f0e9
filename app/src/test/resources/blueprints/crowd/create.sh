#!/bin/sh
set -eu
me=$(ctx instance id)
ctx instance runtime-properties me "$me"
echo "$me" >>"${work:?}/trace"
