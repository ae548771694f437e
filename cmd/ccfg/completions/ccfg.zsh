_ccfg() {
    local -a typed found
    typed=("${(@)words[2,CURRENT]}")
    found=(${(f)"$(ccfg completion zsh "--word=${(@)^typed}" 2>/dev/null)"})
    if (( $#found )); then
        compadd -a found
    else
        compset -P '--*='
        _files
    fi
}
compdef _ccfg ccfg
