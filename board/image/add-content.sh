#!/bin/sh
# usage: add-content.sh WORK
# Makes WORK/drive.vfat, the KMSPIN drive, with the owner's files on it. CONTENT may name a folder
# to put on the drive. HOST_KMSPIN is a kmspin for this machine, which checks that folder first.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$1
drive=$work/drive.vfat files=$work/owners-files
BOOT_FILES_MB=100
export LC_ALL=C.UTF-8 # mtools reads names in the locale's encoding

refuse() {
    echo "CONTENT=$CONTENT: $*" >&2
    exit 1
}

settings_in() {
    find "$1/" -maxdepth 1 \( -iname kmspin.conf -o -iname kmspin.conf.txt \) | sort | head -1
}

check() {
    settings=$(settings_in "$1")
    "$HOST_KMSPIN" check --config "${settings:-/dev/null}" --self-contained -- "$1"
}

add_content() {
    [ -d "$CONTENT" ] || refuse "this is not a folder"
    check "$CONTENT" || refuse "fix the problems listed above, and build again"
    size_mb=$(du -smL --apparent-size "$CONTENT/" | cut -f1)
    [ $((size_mb + BOOT_FILES_MB)) -le "$CARD_MB" ] ||
        refuse "its $size_mb MB do not fit; build with CARD_MB=$((size_mb * 11 / 10 + 256))"
    # Hidden files never play, and may be a version history or a secret.
    (cd "$CONTENT" && tar -c --dereference --hard-dereference --exclude='./.*' --exclude='*/.*' .) |
        tar -x --no-same-owner --mode=u+w -C "$files/kmspin"
    chmod -R u+w "$files"
    unfit=$(cd "$files/kmspin" && find . -mindepth 1 \( -name '*[:*?"<>|\\]*' -o -name '*[. ]' \) &&
        find . | sed 's/.*/\L&/' | sort | uniq -d)
    [ -z "$unfit" ] || refuse "a FAT drive does not allow these names, as they contain one of" \
        ":*?\"<>|\\, end in a dot or a space, or differ only in letter case; rename them:" "$unfit"
}

for_notepad() {
    sed 's/$/\r/' "$1" >"$2"
}

mkdir -p "$files/kmspin"
[ -z "$CONTENT" ] || add_content
if [ -z "$(settings_in "$files/kmspin")" ]; then
    for_notepad "$here/../../data/kmspin.conf" "$files/kmspin/kmspin.conf"
    # If CONTENT has its settings under another name, such as kmspin.ini, there are now two files.
    [ -z "$CONTENT" ] || [ -z "$(find "$CONTENT/" -maxdepth 1 -iname 'kmspin*')" ] ||
        check "$files/kmspin" >/dev/null || refuse "name its settings file kmspin.conf"
fi
for file in "$here"/drive/*; do
    for_notepad "$file" "$files/$(basename "$file")"
done
# Pad report.txt, because the board overwrites its blocks in place and never changes its size.
yes "$(printf '%62s\r' '')" | head -c 131072 >>"$files/report.txt"

mkfs.vfat -C -F 32 -n KMSPIN "$drive" $((CARD_MB * 1024)) >/dev/null
mcopy -s -m -Q -D s -i "$drive" "$files"/* ::
if [ -n "$CONTENT" ]; then
    mkdir "$work/read-back"
    mcopy -s -i "$drive" ::kmspin "$work/read-back"
    diff -rq "$files/kmspin" "$work/read-back/kmspin" >&2 ||
        refuse "the files listed above were not copied to the drive correctly; rename them"
fi
rm -rf "$files" "$work/read-back"
