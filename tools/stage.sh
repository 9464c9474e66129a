#!/bin/bash
# usage: stage.sh NAME COMMAND...
# Runs one stage of the checks, and then prints how long it took, whether it passed or not. Stages
# may run side by side, so the processor time is the better guide to what a stage costs.
name=$1
shift
TIMEFORMAT="== $name: %0R s, with %0U s of user time and %0S s of system time"
time "$@"
