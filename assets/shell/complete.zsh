#compdef rocm-envtui
# rocm-envtui's completions for zsh. In ~/.zshrc, after compinit:
# eval "$(rocm-envtui completions zsh)"

function _rocm-envtui {
  # What follows -- is another command.
  local dashes=${words[(i)--]}
  if (( dashes < CURRENT )); then
    shift $dashes words
    (( CURRENT -= dashes ))
    _normal
    return
  fi

  local -a lines names others
  lines=(${(f)"$(command rocm-envtui completions zsh -- \
    "${(@Q)words[1,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
  # Only what follows the last = or comma is replaced, and listed.
  local kept=${(M)PREFIX##*[=,]} line value
  compset -P '*[=,]'
  if (( ! $#lines )); then
    _files
    return
  fi
  for line in $lines; do
    value=${${line%%$'\t'*}#${(Q)kept}}
    line=${value//:/\\:}:${line#*$'\t'}
    if [[ $value = *= ]]; then names+=($line); else others+=($line); fi
  done
  local any_case='m:{a-zA-Z}={A-Za-z}'
  _describe -V value others -M $any_case -r , -- names -M $any_case -S ''
}

if [[ ${zsh_eval_context[-1]} = loadautofunc ]]; then
  _rocm-envtui "$@"
else
  compdef _rocm-envtui rocm-envtui
fi
