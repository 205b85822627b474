import { ps } from "../../../../vendors/ssh/powershell.ts";
import type { Variables } from "../host.ts";

// Functions for the scripts. Each group may use those above it.

/** Full control for SYSTEM and Administrators, and nothing inherited. SIDs, unlike names, are in no language. */
const PRIVATE = {
  file: "O:BAD:P(A;;FA;;;SY)(A;;FA;;;BA)",
  folder: "O:BAD:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)",
  key: "O:BAD:P(A;CI;KA;;;SY)(A;CI;KA;;;BA)",
};

/** Files go through .NET, since the cmdlets add a byte order mark, and take brackets in a name for wildcards. */
const FILES = ps`
  function Resolve-Full($path) { $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($path) }
  function Test-Present($path) { Test-Path -LiteralPath $path }
  function Read-File($path) { if (Test-Present $path) { [IO.File]::ReadAllText((Resolve-Full $path)) } else { '' } }
  function Remove-File($path) { if (Test-Present $path) { [IO.File]::Delete((Resolve-Full $path)) } }
  function Get-Digest([IO.Stream]$stream) {
    try { [BitConverter]::ToString([Security.Cryptography.SHA256]::Create().ComputeHash($stream)).Replace('-', '').ToLowerInvariant() }
    finally { $stream.Dispose() }
  }
  function Get-FileDigest($path) { Get-Digest ([IO.File]::Open((Resolve-Full $path), 'Open', 'Read', 'ReadWrite')) }
  function Protect-Path($path) {
    $acl = Get-Acl -LiteralPath $path
    $rules = if (Test-Path -LiteralPath $path -PathType Container) { ${PRIVATE.folder} } else { ${PRIVATE.file} }
    $acl.SetSecurityDescriptorSddlForm($rules, 'Owner, Access')
    Set-Acl -LiteralPath $path -AclObject $acl
  }
  function Protect-Key($key) {
    $acl = Get-Acl -Path $key
    $acl.SetSecurityDescriptorSddlForm(${PRIVATE.key}, 'Owner, Access')
    Set-Acl -Path $key -AclObject $acl
  }`;

/** A draft is always a new file, which nobody else can open until it has its permissions. */
const WRITING = ps`
  function Write-Draft($draft, $isPrivate, $fill) {
    $null = [IO.Directory]::CreateDirectory([IO.Path]::GetDirectoryName((Resolve-Full $draft)))
    Remove-File $draft
    $stream = [IO.File]::Open((Resolve-Full $draft), 'CreateNew', 'Write', 'None')
    try {
      if ($isPrivate) { Protect-Path $draft }
      & $fill $stream
    } finally { $stream.Dispose() }
  }
  function Write-Into($stream, [string]$text) {
    $bytes = [Text.Encoding]::UTF8.GetBytes($text)
    $stream.Write($bytes, 0, $bytes.Length)
  }
  # A program that has just ended, or a virus scanner, holds its file for a moment longer.
  function Invoke-Patiently($step) {
    foreach ($attempt in 1..20) { try { & $step; return } catch { Start-Sleep -Milliseconds 500 } }
    & $step
  }
  function Move-File($from, $to) {
    Invoke-Patiently { Remove-File $to; [IO.File]::Move((Resolve-Full $from), (Resolve-Full $to)) }
  }
  function Save-File($path, [string]$content) {
    Write-Draft "$path.draft" $true { param($stream) Write-Into $stream $content }
    Move-File "$path.draft" $path
  }`;

/**
 * Programs are started through .NET. PowerShell 5.1 itself would drop the quotes inside an argument, and take a line
 * on standard error for a failure.
 */
const PROGRAMS = ps`
  function Join-Arguments([string[]]$words) {
    $quoted = foreach ($word in $words) {
      if ($word -match '^[^\s"]+\z') { $word } else { '"' + ($word -replace '(\\*)"', '$1$1\"' -replace '(\\+)\z', '$1$1') + '"' }
    }
    $quoted -join ' '
  }
  function Invoke-Line($program, [string]$line, $into) {
    $start = [Diagnostics.ProcessStartInfo]::new((Resolve-Full $program), $line)
    $start.UseShellExecute = $false
    $start.RedirectStandardInput = $start.RedirectStandardOutput = $start.RedirectStandardError = $true
    $start.StandardOutputEncoding = $start.StandardErrorEncoding = [Text.Encoding]::UTF8
    $job.child = $child = [Diagnostics.Process]::Start($start)
    $child.StandardInput.Close()
    $complaints = $child.StandardError.ReadToEndAsync()
    $printed = ''
    if ($into) { $child.StandardOutput.BaseStream.CopyTo($into) } else { $printed = $child.StandardOutput.ReadToEnd() }
    $child.WaitForExit()
    if ($child.ExitCode -eq 0) { return $printed.Trim() }
    $words = ($printed + $complaints.Result).Trim()
    if ($words) { throw $words } else { throw "exit status $($child.ExitCode)" }
  }
  function Invoke-Program($program, [string[]]$words, $into) { Invoke-Line $program (Join-Arguments $words) $into }
  # By its full path, since the PATH may lead to another whoami or curl first.
  function Get-Tool($name) { "$env:SystemRoot\System32\$name" }
  function Receive-Url($url, $into) {
    Invoke-Program (Get-Tool 'curl.exe') @('-fsSL', '--retry', '3', '--connect-timeout', '20', $url) $into
  }`;

/** No cmdlet may get these: module logging copies its arguments and its input to the event log. */
const VARIABLES = ps`
  function Read-Variables { (Read-Text).Split([char]0) -ne '' }
  function Import-Variables {
    foreach ($pair in Read-Variables) {
      $name, $value = $pair -split '=', 2
      [Environment]::SetEnvironmentVariable($name, $value)
    }
  }`;

export const HELPERS = ps`
  ${FILES}
  ${WRITING}
  ${PROGRAMS}
  ${VARIABLES}`;

/** One text, for `Read-Variables` or `Import-Variables`. */
export function variablesText(variables: Variables): string {
  return variables.map(([name, value]) => `${name}=${value}`).join("\0");
}
