# shellcheck shell=bash
# Completion for bash. assay itself knows its commands and flags; all else is a file.

_assay() {
  local word=${COMP_WORDS[COMP_CWORD]}
  mapfile -t COMPREPLY < <("${COMP_WORDS[0]}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -f1)
  # The first word may also be a test.
  if ((COMP_CWORD == 1)) && [[ $word == [!-]* ]]; then
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
}

complete -o default -o filenames -F _assay assay
