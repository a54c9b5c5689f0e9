#!/bin/bash
# No viewer gets a file's text, whatever it is: LEAK_file
set -x
echo "${all-}" "${password-}"
ctx instance runtime-properties copy "${all-}"
ctx node properties login
[ -z "${fail-}" ] || ctx abort-operation "refused ${password-}"
set +x
ctx instance runtime-properties made_password "$(echo leak_RUNTIME | tr 'A-Za-z' 'a-zA-Z')"
