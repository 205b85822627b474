// A script knows no command or flag. It hands the line up to the cursor to `slipway __complete`, which prints a
// candidate a line, as "value<tab>description", or else asks for files.

/** The shell knows best how to list and quote these. */
export const COMPLETE_FILES = ":files";

const bash = `_slipway() {
  local line=\${COMP_LINE:0:COMP_POINT} value description
  local word=\${line##*[ \\'\\"]}
  COMPREPLY=()
  while IFS=$'\\t' read -r value description; do
    if [[ $value == ${COMPLETE_FILES} ]]; then
      compopt -o default
    else
      # bash replaces only $2, which is what follows the word's last "=".
      COMPREPLY+=("\${value:\${#word}-\${#2}}")
    fi
  done < <(slipway __complete "$line" 2>/dev/null)
}
complete -F _slipway slipway`;

const zsh = `#compdef slipway
_slipway() {
  local -a found
  found=(\${(f)"$(slipway __complete "\${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  if [[ $found[1] == ${COMPLETE_FILES} ]]; then
    compset -P '--*='
    _files
  else
    found=(\${found/$'\\t'/:})
    _describe slipway found
  fi
}
# Either found on fpath, or sourced.
if [[ $funcstack[1] == _slipway ]]; then _slipway "$@"; else compdef _slipway slipway; fi`;

const fish = `function __slipway_complete
    set -l found (slipway __complete (commandline --current-process --cut-at-cursor | string collect) 2>/dev/null)
    if test "$found[1]" = ${COMPLETE_FILES}
        # A command that fish does not know gets files.
        complete --do-complete "__slipway_files "(commandline --current-token --cut-at-cursor | string collect --allow-empty)
    else
        string join \\n -- $found
    end
end
complete --command slipway --erase
complete --command slipway --no-files --arguments '(__slipway_complete)'`;

const powershell = `Register-ArgumentCompleter -Native -CommandName slipway -ScriptBlock {
    param($word, $command, $cursor)
    $length = $cursor - $command.Extent.StartOffset
    $found = @(slipway __complete $command.Extent.Text.PadRight($length).Substring(0, $length) 2>$null)
    # PowerShell offers files when it is given nothing.
    if ($found -contains '${COMPLETE_FILES}') { return }
    foreach ($line in $found) {
        $value, $description = $line -split "\`t"
        [System.Management.Automation.CompletionResult]::new($value, $value, 'ParameterValue', "$description ")
    }
}`;

export const SCRIPTS = { bash, zsh, fish, powershell };
export type ShellName = keyof typeof SCRIPTS;
