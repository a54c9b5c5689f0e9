#!/bin/sh
ctx instance runtime-properties members '@[]'
