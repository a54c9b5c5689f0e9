#!/bin/sh
echo "${deployment:?} ${node:?} ${operation:?} $(date +%s.%N)" >>"${trace:?}"
sleep 2
