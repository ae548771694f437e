_ccfg() {
    local word words=()
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        # Bash splits --flag=value into three words.
        [[ $word == = ]] || words+=("--word=$word")
    done
    [[ ${COMP_WORDS[COMP_CWORD]} == = ]] && words+=(--word=)
    COMPREPLY=()
    while IFS= read -r word; do
        COMPREPLY+=("$word")
    done < <(ccfg completion bash "${words[@]}" 2>/dev/null)
}
complete -o default -F _ccfg ccfg
