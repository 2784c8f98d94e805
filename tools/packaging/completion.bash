# Completion of gameflow for bash: commands, options, channels and live state names.
# shellcheck shell=bash

_gameflow() {
    local -a words
    local offer last line=${COMP_LINE:0:COMP_POINT}
    # COMP_WORDS splits at '=' and ':', so the line is read again. Without -r, "In\ Combat" stays one word.
    # shellcheck disable=SC2162
    read -a words <<<"$line"
    [[ $line == *[!\\]' ' ]] && words+=('')
    last=${words[${#words[@]} - 1]}
    COMPREPLY=()
    while IFS= read -r offer; do
        [[ $last == *=* && $COMP_WORDBREAKS == *=* ]] && offer=${offer#*=}
        [[ $offer == *= ]] && compopt -o nospace 2>/dev/null
        # Quoted, so that no state's name is ever run as shell code.
        printf -v offer %q "$offer"
        COMPREPLY+=("$offer")
    done < <("${words[0]}" __complete "${words[@]:1}" 2>/dev/null)
}

complete -o default -F _gameflow gameflow
