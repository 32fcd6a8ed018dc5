# shellcheck shell=bash
# Completes drydock's commands and options from its own help, and anything else as a file.

_drydock() {
  local words=
  if ((COMP_CWORD == 1)); then
    words=$("$1" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\).*/\1/p')
  elif [[ $2 == -* ]]; then
    words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE '^  (-.,)?--[a-z-]+' | grep -oE -- '--.*')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _drydock drydock
