#!/bin/sh
# Prints C source that holds each given shader file as a string: cube.vert becomes shader_cube_vert.
set -eu
echo '#include "render/shaders.h"'
for file in "$@"; do
    echo "const char shader_$(basename "$file" | tr '.-' '__')[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
