#!/bin/sh
# usage: make-update.sh WORK
# Makes WORK/kmspin.update and WORK/kmspin-first-update.zip.
#
# A card from before there were updates has nothing that could install one. So the zip holds what
# kmspin-update would have put on that card's drive (see src/manage/update/choice.c), and the system
# too. It replaces a PC's loader.conf or a Pi's config.txt, and leaves the old kernel in place.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$1
boot=$work/boot drive=$work/first-update
id=$(jq -r .id "$work/release.json")
files=$drive/systems/$id

gather_files() {
    mkdir -p "$files"
    ln "$work/root.squashfs" "$files/system.squashfs"
    cp "$boot/vmlinuz" "$files"
    cp "$work/update-initrd.img" "$files/initrd.img"
    find "$boot" -maxdepth 1 \( -name '*.dtb' -o -name overlays \) -exec cp -R {} "$files" \;
    [ ! -d "$files/overlays" ] ||
        echo "The firmware looks for overlays here only if this file exists." >"$files/overlays/README"
}

# A Mac replaces a whole folder, so the zip has an entry for the factory system too.
choose_by_entry() {
    entries=$drive/loader/entries
    mkdir -p "$entries"
    cp "$boot/loader/loader.conf" "$drive/loader"
    cp "$boot/loader/entries/kmspin.conf" "$entries/kmspin-0.conf"
    {
        printf '%s\r\n' 'sort-key kmspin' 'version 2'
        sed -E "s,^(linux|initrd) ,&/systems/$id," "$boot/loader/entries/kmspin.conf"
    } >"$entries/kmspin-$id+1.conf"
}

choose_by_prefix() {
    cp "$boot/cmdline.txt" "$files"
    [ ! -e "$boot/config.txt" ] || cp "$boot/config.txt" "$drive"
    { printf 'os_prefix=systems/%s/\n#after_trial\n' "$id" && yes ''; } | head -c 512 >"$drive/system.txt"
}

gather_files
"$here/pack-update.sh" "$UPDATE_KEY" "$work/release.json" "$files" >"$work/kmspin.update"
if [ "$IMAGE_FIRMWARE" = uefi ]; then choose_by_entry; else choose_by_prefix; fi
(cd "$drive" && zip -q -0 -r -X "$work/kmspin-first-update.zip" .)
