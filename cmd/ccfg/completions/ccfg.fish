function __ccfg_words
    set -l typed (commandline -opc)
    set -l current (commandline -ct)
    set -e typed[1]
    ccfg completion fish --word=$typed "--word=$current" 2>/dev/null
end
complete -c ccfg -e
complete -c ccfg -f -n '__ccfg_words | string length -q' -a '(__ccfg_words)'
