#!/bin/sh
# usage: find-key.sh FILE
# Checks the key that signs updates, or makes it if there is no such file.
set -eu
key=$1

if [ ! -e "$key" ]; then
    umask 077
    mkdir -p "$(dirname "$key")"
    openssl genpkey -algorithm ed25519 -out "$key.$$"
    sync "$key.$$"
    ln "$key.$$" "$key" || [ -e "$key" ] # another build may have been quicker
    rm "$key.$$"
    printf '%s\n' '' "A new key for signing updates is in $key." \
        "Keep it secret, and keep a copy in a safe place. Boards with your images take only updates" \
        "that are signed with it. If you had a key before, put that key there and build again." '' >&2
fi
if ! openssl pkey -in "$key" -passin pass: -noout -text_pub 2>/dev/null | grep -q ^ED25519; then
    echo "UPDATE_KEY=$key: this is not an Ed25519 private key in a PEM file with no passphrase" >&2
    exit 1
fi
