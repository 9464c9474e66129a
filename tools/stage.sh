#!/bin/sh
# usage: stage.sh NAME COMMAND...
# Runs one stage of the checks, and then prints how long it took, whether it passed or not.
name=$1
shift
start=$(date +%s)
"$@"
status=$?
seconds=$(($(date +%s) - start))
[ $status -eq 0 ] && outcome=took || outcome="failed after"
printf '== %s %s %d:%02d\n' "$name" "$outcome" $((seconds / 60)) $((seconds % 60)) >&2
exit $status
