#!/bin/sh
# Prints C source that holds the given files of the page. A file from outside page/ goes by its name alone.
set -eu
echo '#include "remote/page.h"'
echo 'const struct page_file page_files[] = {'
for file in "$@"; do
    case $file in
    page/*) name=${file#page/} ;;
    *) name=$(basename "$file") ;;
    esac
    echo "{\"$name\", (const char *)(const unsigned char[]){"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0}},'
done
echo '{0}};'
