import type { Mark } from "../../../../engine/provider.ts";
import { asTexts, type PowerShell, ps } from "../../../../vendors/ssh/powershell.ts";
import type { HostRecord } from "../../memo.ts";
import type { Job, Joining, Preflight, RestartChanges, Setup } from "../host.ts";
import { variablesText } from "./helpers.ts";
import {
  asOwner,
  kubeletCredentials,
  kubeletKeys,
  NOTES,
  PRELUDE,
  recordChecksums,
  SERVICE,
  SERVICE_KEY,
  SERVICES_KEY,
  stagedBinary,
} from "./layout.ts";

const READ_SETUP = ps`$installed = Read-Text; $variables = @(Read-Variables)`;
const textsOf = ({ installed, variables }: Setup): string => asTexts(installed, variablesText(variables));

/** `k0s install` cannot replace a service that runs. */
const STOP = ps`Stop-K0s; Write-Section 'since' ([DateTimeOffset]::UtcNow.ToUnixTimeSeconds())`;

/**
 * Ends the script, with the section "unfit", if `binary` would not start here. With --help, k0s only reads its flags.
 */
export function preflight({ paths }: HostRecord, binary: string, { args, runsSysinfo }: Preflight): PowerShell {
  return ps`
    try {
      $null = Invoke-Program ${binary} ${["install", ...args, "--help"]}
      if (${runsSysinfo}) { $null = Invoke-Program ${binary} ${["sysinfo", "--controller=false", `--data-dir=${paths.data}`]} }
    } catch {
      Write-Section 'unfit' (@("$_".Split([char]10) -cmatch '\(rejected|: error|^Error') + @("$_") | Select-Object -First 1)
      return
    }`;
}

export function install(host: HostRecord, mark: Mark, setup: Setup, joining: Joining): Job {
  const { token = "", rejoins } = joining;
  const script = ps`
    ${asOwner(mark)}
    ${READ_SETUP}; $token = Read-Text
    if (${!rejoins} -and (Get-K0s) -and -not (Test-Present ${NOTES.joining})) { Write-Section 'member' ''; return }
    ${joining.preflight ? preflight(host, host.paths.binary, joining.preflight) : ps``}
    if ($token) { Save-File ${host.paths.token} $token }
    if (${rejoins}) { Remove-File ${`${host.paths.data}\\kubelet.conf`}; Remove-File ${kubeletCredentials(host)} }
    Save-File ${NOTES.joining} ''
    ${STOP}
    ${setUp(host, setup)}`;
  return { script, stdin: textsOf(setup) + asTexts(token) };
}

/** Windows ends a script whose connection is lost. The next plan can resume after any line of this one. */
export function restart(host: HostRecord, mark: Mark, setup: Setup, { swaps, server }: RestartChanges): Job {
  const { binary, data } = host.paths;
  const [staged, kubeletConfig] = [stagedBinary(host), `${data}\\kubelet.conf`];
  const swap = ps`if (Test-Present ${staged}) { Move-File ${staged} ${binary}; Move-File ${NOTES.nextBinary} ${NOTES.binary} }`;
  const repoint = (url: string): PowerShell => ps`
    $line = ${`server: ${url}`}.Replace('$', '$$')
    Save-File ${kubeletConfig} ((Read-File ${kubeletConfig}) -creplace '(?m)(?<=^ *)server:[^\r\n]*', $line)`;
  const script = ps`
    ${asOwner(mark)}
    ${READ_SETUP}
    ${STOP}
    ${swaps ? swap : ps`Remove-File ${staged}`}
    ${server ? repoint(server) : ps``}
    ${setUp(host, setup)}`;
  return { script, stdin: textsOf(setup) };
}

/**
 * Every user may read a service's registry key, so it is closed before it gets the variables. So is the folder of
 * the kubelet's keys, which would have the drive's permissions. k0s leaves its service without the restart after a
 * crash that it has under systemd. The settings are noted last: until then, the next plan finds that the host still
 * has to be set up.
 */
function setUp(host: HostRecord, { args }: Setup): PowerShell {
  const { binary, token } = host.paths;
  return ps`
    $words = ${["install", ...args, "--force"]}
    if ((Read-File ${token}) -match '(?m)^[^#\s]') { $words += ${`--token-file=${token}`} }
    Invoke-Program ${binary} $words
    Invoke-Program (Get-Tool 'sc.exe') ${["failure", SERVICE, "reset=", "0", "actions=", "restart/10000"]}
    Invoke-Program (Get-Tool 'sc.exe') ${["failureflag", SERVICE, "1"]}
    if ($variables) {
      Protect-Key ${SERVICE_KEY}
      $key = (Get-Item -LiteralPath ${SERVICES_KEY}).OpenSubKey(${SERVICE}, $true)
      try { $key.SetValue('Environment', [string[]]$variables, [Microsoft.Win32.RegistryValueKind]::MultiString) } finally { $key.Close() }
    }
    $null = [IO.Directory]::CreateDirectory((Resolve-Full ${kubeletKeys(host)}))
    Protect-Path ${kubeletKeys(host)}
    Start-K0s
    ${recordChecksums(host)}
    Save-File ${NOTES.installed} $installed`;
}

/** As a service, k0s begins a log file in its data folder at every start. */
export function logTail({ paths }: HostRecord): Job {
  const script = ps`
    ${PRELUDE}
    if (-not (Test-Present ${paths.data})) { return }
    $log = Get-ChildItem -LiteralPath ${paths.data} -Filter 'k0s_*.log' | Sort-Object Name | Select-Object -Last 1
    if ($log) { Write-Section 'output' (@(Get-Content -LiteralPath $log.FullName -Tail 3 -Encoding UTF8) -join [char]10) }`;
  return { script };
}
