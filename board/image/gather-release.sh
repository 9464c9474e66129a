#!/bin/sh
# usage: gather-release.sh FOLDER VERSION URL 'IMAGE-BOARD...' 'PACKAGE-BOARD...'
# Gathers what has been built for those boards, under names that say what each file is. URL is where
# FOLDER will be served.
set -eu
folder=$1 version=$2 url=${3%/} images=$4 packages=$5

sha256() {
    openssl sha256 -r <"$1" | cut -c1-64
}

# Raspberry Pi Imager's tags for the boards, and then the words for them.
imager_names() {
    case $1 in
    rpi3) echo 'pi3-64bit Raspberry Pi 3 and Zero 2 W' ;;
    rpi4) echo 'pi4-64bit Raspberry Pi 4 and 400' ;;
    rpi5) echo 'pi5-64bit Raspberry Pi 5' ;;
    pc) echo 'pc PCs' ;;
    esac
}

# An init_format of "none" keeps Imager from offering settings that the image would ignore.
describe_image() {
    image=build/$1/kmspin.img names=$(imager_names "$1")
    [ -z "$names" ] || jq -n --arg name "kmspin $version for ${names#* }" --arg tag "${names%% *}" \
        --arg url "$url/kmspin-$version-$1.img.xz" --arg date "$(date -u +%F)" \
        --argjson size "$(stat -c %s "$image")" --arg sum "$(sha256 "$image")" \
        --argjson xz_size "$(stat -c %s "$image.xz")" --arg xz_sum "$(sha256 "$image.xz")" \
        '{$name, description: "Shows your pictures, clips and models on a screen", icon: "", $url,
          extract_size: $size, extract_sha256: $sum, image_download_size: $xz_size,
          image_download_sha256: $xz_sum, release_date: $date, init_format: "none", devices: [$tag]}'
}

rm -rf "$folder"
mkdir -p "$folder"
for board in $images; do
    name=$folder/kmspin-$version-$board
    for ending in .img.xz .update -first-update.zip -packages.txt; do
        cp "build/$board/kmspin$ending" "$name$ending"
    done
    describe_image "$board"
done >"$folder/images"
jq -s '{imager: {devices: map({name: (.name | sub(".* for "; "")), description: "", icon: "",
    tags: .devices, matching_type: "exclusive"})}, os_list: .}' "$folder/images" >"$folder/imager.json"
rm "$folder/images"
for board in $packages; do
    cp "build/$board"/kmspin*_"$version"_*.deb "$folder"
done
sums=$(cd "$folder" && sha256sum -- *)
echo "$sums" >"$folder/SHA256SUMS"
echo "The release is in $folder. Its imager.json expects that folder at $url."
