#!/bin/sh
# usage: pack-update.sh KEY RELEASE.json FOLDER >FILE.update
# Writes an update with all the files in FOLDER. src/manage/update/update_file.h reads it.
set -eu
key=$1 release=$2 folder=$3
MANIFEST_BYTES=8128 # with the signature, 8192
manifest=$(mktemp)
trap 'rm -f "$manifest"' EXIT

names=$(cd "$folder" && find . -type f -printf '%P\n' | sort)
for name in $names; do
    jq -n --arg name "$name" --argjson bytes "$(stat -c %s "$folder/$name")" \
        --arg sum "$(openssl sha256 -r <"$folder/$name")" '{$name, $bytes, sha256: $sum[:64]}'
done | jq -cs --slurpfile release "$release" '{kmspin_update: 1} + $release[0] + {files: .}' >"$manifest"
[ "$(wc -c <"$manifest")" -le $MANIFEST_BYTES ] || { echo "$0: too many files" >&2 && exit 1; }
truncate --size=$MANIFEST_BYTES "$manifest"

cat "$manifest"
openssl pkeyutl -sign -rawin -inkey "$key" -in "$manifest"
for name in $names; do
    cat "$folder/$name"
done
