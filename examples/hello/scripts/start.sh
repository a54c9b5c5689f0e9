#!/bin/sh
# Starts the server in the background, and publishes its address once it listens.
set -eu

home=$(ctx instance runtime-properties home)
program=$(ctx node properties program)
# Without -j, ctx prints nothing for 0.
port=$(ctx -j node properties port)

# A server ends when its lease is gone, so one that an earlier try left behind does not linger.
rm -rf "$home"/run.*
run=$(mktemp -d "$home/run.XXXXXX")
: >"$run/lease"

nohup "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xmx32m -XX:+UseSerialGC -cp "$home" \
  "$program" "$run" "$port" </dev/null >"$run/log" 2>&1 &
server=$!

until [ -s "$run/url" ]; do
  if ! kill -0 "$server" 2>/dev/null; then
    cat "$run/log" >&2
    exit 1
  fi
  sleep 0.1
done

url=$(cat "$run/url")
ctx instance runtime-properties url "$url"
ctx logger info "$program listens on $url"
