#compdef gameflow
# Completion of gameflow for zsh: commands, options, channels and live state names.

_gameflow() {
    local -a offers
    offers=(${(f)"$(${words[1]} __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
    if (( ! $#offers )); then
        compset -P '--*='
        _files
        return
    fi
    compadd -M 'm:{a-zA-Z}={A-Za-z}' -S '' -- ${(M)offers:#*=}
    compadd -M 'm:{a-zA-Z}={A-Za-z}' -- ${offers:#*=}
    return 0
}

if [[ $funcstack[1] == _gameflow ]]; then
    _gameflow "$@"
else
    (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
    compdef _gameflow gameflow
fi
