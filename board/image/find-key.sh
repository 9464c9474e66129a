#!/bin/sh
# usage: find-key.sh FILE
# Checks the key that signs updates. If MAKE_KEY is 1 and there is no key yet, it makes one.
set -eu
key=$1

refuse() {
    echo "UPDATE_KEY=$key: $*" >&2
    exit 1
}

if [ ! -e "$key" ] && [ "${MAKE_KEY:-}" = 1 ]; then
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
[ -e "$key" ] || refuse "there is no such file; make a key with: openssl genpkey -algorithm ed25519 -out FILE"
openssl pkey -in "$key" -passin pass: -noout -text_pub 2>/dev/null | grep -q ^ED25519 ||
    refuse "this is not an Ed25519 private key in a PEM file with no passphrase"
