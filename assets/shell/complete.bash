# rocm-envtui's completions for bash. In ~/.bashrc: eval "$(rocm-envtui completions bash)"

function _envtui_complete {
  local line=${COMP_LINE:0:COMP_POINT} words=() starts=() at piece gap last=-1
  # bash also splits words at = and :, so join the pieces that no blank separates.
  for ((at = 0; at <= COMP_CWORD; at++)); do
    gap=${line%%[![:space:]]*}
    line=${line:${#gap}}
    piece=${line:0:${#COMP_WORDS[at]}}
    line=${line:${#piece}}
    if [[ $gap || $at = 0 ]]; then
      last=$((last + 1))
      starts[last]=$at
    fi
    words[last]=${words[last]-}${piece//[\'\"\\]/}
  done

  # What follows -- is another command.
  for ((at = 1; at < last; at++)); do
    [[ ${words[at]} = -- ]] || continue
    if declare -F _command_offset >/dev/null; then
      _command_offset "${starts[at + 1]}"
    elif [[ $((at + 1)) = "$last" && $2 != */* ]]; then
      mapfile -t COMPREPLY < <(compgen -c -- "$2")
    fi
    return 0
  done

  # Only the last piece is replaced. With no candidate, bash offers files.
  local kept=${words[last]%"$2"} candidate
  COMPREPLY=()
  while IFS=$'\t' read -r candidate _; do
    COMPREPLY+=("${candidate:${#kept}}")
  done < <(command rocm-envtui completions bash -- "${words[@]}" 2>/dev/null)
  if [[ ${COMPREPLY[0]-} = *= ]]; then
    compopt -o nospace
  fi
}

complete -o default -F _envtui_complete rocm-envtui
