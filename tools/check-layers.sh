#!/bin/sh
# Checks the structure that docs/architecture.md describes. The argument is a build's obj folder.
set -eu

# Besides itself and base. A name with a slash is one header, and not its whole folder.
allowed_for() {
    case $1 in
    base | content | flat | scene | gpu | kms | control | service | input) ;;
    settings) echo content flat ;;
    assets) echo flat ;;
    setup) echo content settings control ;;
    store) echo content settings flat assets/asset.h assets/helper_job.h ;;
    deliver) echo content settings control store ;;
    remote) echo content settings flat control store ;;
    import) echo content flat settings ;;
    render) echo flat scene gpu/gpu.h ;;
    show) echo settings scene flat assets/library.h assets/builtin.h ;;
    display) echo kms gpu ;;
    daemon) echo settings assets render display kms input control service "$engine" ;;
    cli) echo settings flat scene assets render gpu display kms control daemon "$engine" ;;
    *) echo "src/$1 is new: give it a line in $0" >&2 && exit 1 ;;
    esac
}
engine="show/show.h show/screens.h"
objects=$1/src
status=0

for folder in src/*/; do
    module=$(basename "$folder")
    others=$(allowed_for "$module")
    pattern=$(echo "$module base $others" | xargs | tr ' ' '|')
    if grep -rn --include="*.[ch]" --include="*.cpp" '^#include "' "$folder" |
        grep -Ev "#include \"($pattern)[/\"]"; then
        echo "src/$module may include only: $pattern" >&2
        status=1
    fi
done

if nm -A -u "$objects"/show/*.o "$objects"/scene/*.o "$objects"/assets/library.o |
    grep -E ' (clock_|file_|log_|digest_|(time|f?open|read|write|[fl]?stat|access|realpath|getenv)(64)?$)'; then
    echo "The playback engine may use no file, clock or log of its own." >&2
    status=1
fi

# One line for each file that uses a function of another. tsort fails on a cycle, and names it.
find src -name '*.c' -o -name '*.cpp' | sed "s|^src|$objects|; s|[.][a-z]*$|.o|" |
    while read -r object; do [ ! -e "$object" ] || nm -A -g "$object"; done |
    awk '{ sub(/:.*/, "", $1) }
        $2 == "T" { home[$3] = $1 }
        $2 == "U" { uses[$1 " " $3] }
        END { for (use in uses) { split(use, u); if (u[2] in home) print u[1], home[u[2]] } }' |
    tsort >/dev/null || { echo "No two files may call each other." >&2 && status=1; }
exit $status
