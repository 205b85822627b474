import type { Mark } from "../../../../engine/provider.ts";
import { type PowerShell, ps } from "../../../../vendors/ssh/powershell.ts";
import { TRY_AGAIN } from "../../../../vendors/ssh/remote.ts";
import { type HostRecord, markText } from "../../memo.ts";
import { HELPERS } from "./helpers.ts";

export const NOTES_FOLDER = String.raw`C:\etc\k0s\slipway`;
const note = (name: string): string => `${NOTES_FOLDER}\\${name}`;

/** Slipway's state files. See `FILES` in ../linux/layout.ts for what each means. */
export const NOTES = {
  owner: note("owner"),
  identity: note("identity"),
  binary: note("binary"),
  nextBinary: note("binary-next"),
  installed: note("installed"),
  joining: note("joining"),
  sealed: note("sealed"),
  started: note("started"),
  restarting: note("restarting"),
  leaving: note("leaving"),
  placed: note("files"),
} as const;

export const SERVICE = "k0sworker";
export const SERVICES_KEY = String.raw`HKLM:\SYSTEM\CurrentControlSet\Services`;
export const SERVICE_KEY = `${SERVICES_KEY}\\${SERVICE}`;

const beside = ({ paths }: HostRecord, tag: string): string => paths.binary.replace(/\.exe$/i, `.slipway-${tag}.exe`);

/** Where the next binary waits, verified, for the host's turn. */
export const stagedBinary = (host: HostRecord): string => beside(host, "next");
export const draftBinary = (host: HostRecord): string => beside(host, "draft");

export function kubeletKeys({ paths }: HostRecord): string {
  return `${paths.kubelet ?? `${paths.data}\\kubelet`}\\pki`;
}

export const kubeletCredentials = (host: HostRecord): string => `${kubeletKeys(host)}\\kubelet-client-current.pem`;

/** Opens every script. */
export const PRELUDE = ps`
  ${HELPERS}
  function Get-K0s { Get-Service -Name ${SERVICE} -ErrorAction SilentlyContinue }
  # A script that was cut off may have left it stopping, and until that is over it refuses every request.
  function Wait-K0s { while (($status = (Get-K0s).Status) -eq 'StopPending') { Start-Sleep -Milliseconds 250 }; "$status" }
  function Stop-K0s { if (Wait-K0s) { Stop-Service -Name ${SERVICE} -Force -WarningAction SilentlyContinue } }
  # Start-Service would wait until k0s has joined, which may be never.
  function Start-K0s { if ((Wait-K0s) -eq 'Stopped') { Invoke-Program (Get-Tool 'sc.exe') ${["start", SERVICE]} } }
  function Get-Settings { Get-ItemProperty -LiteralPath ${SERVICE_KEY} }
  function Get-SettingsDigest {
    $settings = Get-Settings
    $text = (@($settings.ImagePath, $settings.Start) + $settings.Environment) -join [char]0
    Get-Digest ([IO.MemoryStream]::new([Text.Encoding]::UTF8.GetBytes($text)))
  }
  function Test-Owner($mark) { (Read-File ${NOTES.owner}) -ceq $mark }`;

/** Windows closes the file when the script ends, however it does. Only administrators can make one in that folder. */
export const LOCK = ps`
  ${PRELUDE}
  try {
    $job.lock = [IO.FileStream]::new((Resolve-Full "$env:SystemRoot\slipway.lock"), [IO.FileMode]::OpenOrCreate,
      [IO.FileAccess]::ReadWrite, [IO.FileShare]::None, 1, [IO.FileOptions]::DeleteOnClose)
  } catch [IO.IOException] {
    $job.status = ${TRY_AGAIN}
    throw 'another change is under way on this host'
  }`;

/** Starts every script that changes a host: takes the lock, and fails unless the host has this mark. */
export function asOwner(mark: Mark): PowerShell {
  return ps`
    ${LOCK}
    if (-not (Test-Owner ${markText(mark)})) { throw 'the host does not belong to this cluster' }`;
}

export function ifOurs(mark: Mark): PowerShell {
  return ps`
    ${LOCK}
    if (-not (Test-Owner ${markText(mark)})) { return }`;
}

/** Records checksums of the service's files, so that a later edit shows as drift. */
export function recordChecksums({ paths }: HostRecord): PowerShell {
  return ps`
    Save-File ${NOTES.sealed} (Get-SettingsDigest)
    Save-File ${NOTES.started} (Invoke-Program ${paths.binary} 'version')`;
}
