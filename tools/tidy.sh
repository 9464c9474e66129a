#!/bin/sh
# usage: tidy.sh RESULTS FILE FLAG...
# Runs clang-tidy on one source file, unless the same text has passed before. The folder RESULTS has
# an empty file for each pass, named by a digest of all that could change the result: the file, its
# headers, the flags, the checks and clang-tidy itself. So a fresh clone or another branch reuses it.
# ANALYZER_STEPS in the environment limits the static analyzer's work on each function.
set -eu
results=$1 file=$2
shift 2

rule=$(cc -M "$@" "$file")
digest=$({
    echo "$file $ANALYZER_STEPS $*"
    stat -L -c '%s %Y' "$(command -v clang-tidy)"
    echo "${rule#*:}" | tr -d '\134' | xargs cat .clang-tidy
} | sha256sum | cut -c1-32)
[ ! -e "$results/$digest" ] || exit 0

said=$(clang-tidy --quiet "$file" -- "$@" -Xclang -analyzer-config -Xclang \
    "max-nodes=$ANALYZER_STEPS" 2>&1) || { echo "$said" >&2 && exit 1; }
mkdir -p "$results"
touch "$results/$digest"
