#!/bin/sh
# Compiles the server into a folder of its own.
set -eu

home=$(mktemp -d "${TMPDIR:-/tmp}/orrery-hello.XXXXXX")
trap 'rm -rf "$home"' EXIT

program=$(ctx node properties program)
for class in Server "$program"; do
  ctx download-resource "src/$class.java" "$home/$class.java" >/dev/null
done
"${JAVA_HOME:+$JAVA_HOME/bin/}javac" -J-XX:TieredStopAtLevel=1 -d "$home" "$home"/*.java

ctx instance runtime-properties home "$home"
trap - EXIT
