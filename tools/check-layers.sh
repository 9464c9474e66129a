#!/bin/sh
# Includes go one way: each folder of src/ may include itself, base, and what is listed here.
set -eu

allowed_for() {
    case $1 in
    base | flat | config | scene | gpu | kms | control | service | input) ;;
    assets | import) echo flat ;;
    render) echo flat scene ;;
    show) echo config scene ;;
    display) echo kms gpu ;;
    app) ls src ;;
    *) echo "src/$1 is new: give it a line in $0" >&2 && exit 1 ;;
    esac
}

status=0
for folder in src/*/; do
    module=$(basename "$folder")
    others=$(allowed_for "$module")
    pattern=$(echo "$module base $others" | xargs | tr ' ' '|')
    if grep -rn --include="*.[ch]" --include="*.cpp" '^#include "' "$folder" | grep -Ev "#include \"($pattern)/"; then
        echo "src/$module may include only: $pattern" >&2
        status=1
    fi
done
exit $status
