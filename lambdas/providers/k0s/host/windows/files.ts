import { isPrivateMode } from "../../../../../schemas/kinds/k0s/host-system.ts";
import { digestOf } from "../../../../engine/ids.ts";
import type { Mark } from "../../../../engine/provider.ts";
import { asTexts, type PowerShell, ps } from "../../../../vendors/ssh/powershell.ts";
import type { SeenFile, WantedFile } from "../files.ts";
import type { Content, Job } from "../host.ts";
import { variablesText } from "./helpers.ts";
import { asOwner, NOTES } from "./layout.ts";

/** An access list that inherits nothing, and lets in only SYSTEM and Administrators. */
const PRIVATE_LIST = /D:P[A-Z]*(\(A;[A-Z]*;\w+;;;(SY|BA)\))+(S:.*)?$/;

const noteOn = (path: string): string => `${NOTES.placed}\\${digestOf(path)}`;

const GET_STAMP = ps`
  function Get-Stamp($path) {
    $file = [IO.FileInfo]::new((Resolve-Full $path))
    "$($file.Length):$($file.LastWriteTimeUtc.Ticks)"
  }`;

/** Yields a line for each file. One over a megabyte is hashed only if its size or its time has changed. */
export function describeFiles(files: WantedFile[]): PowerShell {
  return ps`
    ${GET_STAMP}
    $paths = ${files.map(({ path }) => path)}
    $notes = ${files.map(({ path }) => noteOn(path))}
    for ($index = 0; $index -lt $paths.Count; $index++) {
      $path = $paths[$index]
      if (-not (Test-Path -LiteralPath $path -PathType Leaf)) { '-'; continue }
      $stamp, $noted, $origin = (Read-File $notes[$index]).Split(' ')
      $isSame = $stamp -eq (Get-Stamp $path) -and [long]$stamp.Split(':')[0] -ge 1000000
      $digest = if ($isSame) { $noted } else { Get-FileDigest $path }
      if ($digest -ne $noted) { $origin = '-' }
      "$digest $origin $((Get-Acl -LiteralPath $path).Sddl)"
    }`;
}

/** Windows has no modes, so a file matches if it is private exactly when the wanted mode is. */
export function readFileLines(output: string, files: WantedFile[]): (SeenFile | undefined)[] {
  const lines = output.split("\n");
  return files.map(({ mode }, index) => {
    const [digest = "", origin = "", access] = lines[index]?.split(" ") ?? [];
    if (access === undefined) return undefined;
    const isPrivate = PRIVATE_LIST.test(access);
    const other = isPrivate ? "600" : "644";
    return { digest, origin, mode: isPrivate === isPrivateMode(mode) ? mode : other, users: [], groups: [] };
  });
}

/** Puts one file in place once it has arrived whole. One that is not private has the permissions of its folder. */
export function place(mark: Mark, { path, mode }: WantedFile, content: Content | undefined): Job {
  const isPrivate = isPrivateMode(mode);
  if (content === undefined) {
    const inherit = ps`
      $acl = Get-Acl -LiteralPath ${path}
      $acl.SetAccessRuleProtection($false, $false)
      Set-Acl -LiteralPath ${path} -AclObject $acl`;
    return { script: ps`${asOwner(mark)}; ${isPrivate ? ps`Protect-Path ${path}` : inherit}` };
  }
  const { fill, stdin } = receiving(content);
  const script = ps`
    ${asOwner(mark)}
    ${GET_STAMP}
    if (Test-Path -LiteralPath ${path} -PathType Container) { throw 'it is a folder' }
    $draft = ${`${path}.slipway-draft`}
    try {
      Write-Draft $draft ${isPrivate} ${fill}
      $digest = Get-FileDigest $draft
      ${"digest" in content ? ps`if ($digest -ne ${content.digest}) { throw 'it arrived damaged' }` : ps``}
      Move-File $draft ${path}
    } finally { Remove-File $draft }
    Save-File ${noteOn(path)} (((Get-Stamp ${path}), $digest, ${"url" in content ? digestOf(content.url) : "-"}) -join ' ')`;
  return { script, stdin };
}

/** `fill` is for `Write-Draft`. */
export function receiving(content: Content): { fill: PowerShell; stdin: Job["stdin"] } {
  if ("stream" in content)
    return { fill: ps`{ param($stream) $stdin.BaseStream.CopyTo($stream) }`, stdin: content.stream };
  if ("text" in content)
    return { fill: ps`{ param($stream) Write-Into $stream (Read-Text) }`, stdin: asTexts(content.text) };
  return {
    fill: ps`{ param($stream) Import-Variables; Receive-Url ${content.url} $stream }`,
    stdin: asTexts(variablesText(content.variables)),
  };
}
