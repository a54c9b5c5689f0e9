#!/bin/sh
# Inputs arrive as variables, and what is exported can be an output.
set -e
echo "${id:?} ${what:?}" >>"${ledger:?}"
export BADGE="badge of $id"
