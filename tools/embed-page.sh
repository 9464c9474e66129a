#!/bin/sh
# Prints C source that holds the given files of the page.
set -eu
echo '#include "remote/page.h"'
echo 'const struct page_file page_files[] = {'
for file in "$@"; do
    echo "{\"$(basename "$file")\", (const char *)(const unsigned char[]){"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0}},'
done
echo '{0}};'
