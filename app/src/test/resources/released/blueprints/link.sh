#!/bin/sh -e
ctx target instance runtime-properties "$(ctx source instance id)" linked
