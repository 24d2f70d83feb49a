# rocm-envtui's completions for fish. In ~/.config/fish/config.fish:
# rocm-envtui completions fish | source

function _envtui_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    # What follows -- is another command.
    if set -l dashes (contains --index -- -- $words)
        set -e words[1..$dashes]
        complete --do-complete (string join -- ' ' (string escape -- $words) "$typed")
        return
    end
    set -l word (string unescape -- "$typed")
    set -l lines (command rocm-envtui completions fish -- $words "$word" 2>/dev/null)
    # With no candidate, offer files, as fish does for a command that it does not know.
    set -q lines[1]; or set lines (complete --do-complete "_envtui_files $typed")
    string join \n -- $lines
end

complete --command rocm-envtui --erase
complete --command rocm-envtui --no-files --keep-order --arguments '(_envtui_complete)'
