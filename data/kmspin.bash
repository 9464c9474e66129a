# shellcheck shell=bash
# Completion for kmspin. The words come from its help and its sample settings, so they stay current.

_kmspin() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=
    if [[ $before == --set ]]; then
        words=$(awk -F '[][ ]' '/^\[/ { section = $2 } /^#?[a-z_]+ =/ {
            sub(/^#/, "", $1); print section "." $1 "=" }' \
            "$(dirname "$(command -v "$1")")/../share/kmspin/kmspin.conf" 2>/dev/null)
        compopt -o nospace 2>/dev/null
    elif [[ $before == display ]]; then
        words="on off auto"
    elif [[ $word == -* ]]; then
        words=$("$1" --help | grep -o -- '--[a-z-]*')
    elif ((COMP_CWORD == 1)); then
        words=$("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\).*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _kmspin kmspin
