#!/bin/sh
# usage: check-layers.sh OBJECTS
# Checks the structure that docs/architecture.md describes. OBJECTS is a build's obj folder.
set -eu

objects=$1/src
most_sources=25
status=0

fail() {
    echo "$*" >&2
    status=1
}

# The folders whose headers a folder may include, besides its own and those of base. Each is in the
# same program or in src/common. The subfolders of a folder are private to it.
allowed_for() {
    case $1 in
    common/base | common/content | common/flat | common/control) ;;
    common/settings) echo content flat ;;
    common/helper) echo flat ;;

    kmspin/scene) echo flat ;;
    kmspin/gpu | kmspin/kms | kmspin/input | kmspin/service) ;;
    kmspin/assets) echo flat helper ;;
    kmspin/loader) echo flat control helper assets ;;
    kmspin/clips) echo flat assets loader scene ;;
    kmspin/show) echo flat settings assets scene ;;
    kmspin/render) echo flat scene gpu ;;
    kmspin/display) echo kms gpu ;;
    kmspin/instruments) echo flat scene display ;;
    kmspin/daemon) echo flat settings control assets loader clips show scene render gpu display instruments kms input service ;;
    kmspin/cli) echo flat settings control helper assets loader clips show scene render gpu display instruments kms daemon ;;

    import/files) echo content flat ;;
    import/preview) echo flat ;;
    import/picture) echo content flat files ;;
    import/text | import/environment | import/model | import/video) echo content flat files picture ;;
    import/catalog) echo content flat settings files picture model ;;

    manage/setup) echo content settings control ;;
    manage/store) echo content flat settings helper ;;
    manage/update) echo control helper store ;;
    manage/taking) echo content flat settings control store ;;
    manage/deliver) echo content flat settings control store taking ;;
    manage/remote) echo content flat settings control helper store taking ;;
    *) echo "src/$1 is new: give it a line in $0" >&2 && exit 1 ;;
    esac
}

for folder in src/*/*/; do
    folder=${folder%/}
    allowed=$(allowed_for "${folder#src/}")
    pattern=$(echo base "$allowed" | xargs | tr ' ' '|')
    if grep -rn '^#include "' "$folder" |
        grep -Ev "#include \"(${folder##*/}/|($pattern)/[^/]*\")"; then
        fail "$folder may include only its own headers, and those directly in: $pattern"
    fi
done

find src -name '*.c' -o -name '*.cpp' | sed 's|/[^/]*$||' | sort | uniq -c |
    awk -v most=$most_sources '$1 > most { print $2; found = 1 } END { exit found }' ||
    fail "Split the folders above: each has more than $most_sources source files."

objects_of() {
    find "$@" -name '*.c' -o -name '*.cpp' | sed "s|^src|$objects|; s|[.][a-z]*$|.o|" |
        while read -r object; do [ ! -e "$object" ] || echo "$object"; done
}

if objects_of src/kmspin/show src/kmspin/scene src/kmspin/assets | xargs nm -A -u |
    grep -E ' (clock_|file_|log_|digest_|(time|f?open|read|write|[fl]?stat|access|realpath|getenv)(64)?$)'; then
    fail "The playback engine may use no file, clock or log of its own."
fi

# Prints one line for each file that uses a function of another. tsort fails on a cycle, and names it.
objects_of src | xargs nm -A -g |
    awk '{ sub(/:.*/, "", $1) }
        $2 == "T" { home[$3] = $1 }
        $2 == "U" { uses[$1 " " $3] }
        END { for (use in uses) { split(use, u); if (u[2] in home) print u[1], home[u[2]] } }' |
    tsort >/dev/null || fail "No two files may call each other."
exit $status
