import { randomId } from "../../../../engine/ids.ts";
import type { Mark } from "../../../../engine/provider.ts";
import { asTexts, type PowerShell, ps } from "../../../../vendors/ssh/powershell.ts";
import { type HostRecord, markText } from "../../memo.ts";
import { checksumsOf } from "../../releases.ts";
import type { Delivery, Job } from "../host.ts";
import { receiving } from "./files.ts";
import { draftBinary, LOCK, NOTES, NOTES_FOLDER, recordChecksums, stagedBinary } from "./layout.ts";

/** Any user may make a folder below C:\, so one that is there already gets its permissions too. */
const beginNotes = (): PowerShell => ps`
  $null = [IO.Directory]::CreateDirectory((Resolve-Full ${NOTES_FOLDER}))
  Protect-Path ${NOTES_FOLDER}
  Save-File ${NOTES.identity} ${randomId()}`;

/** The owner is checked again under the lock, since two clusters may have planned for the same host. */
export function prepare(host: HostRecord, mark: Mark, delivery: Delivery | undefined): Job {
  const { binary, token } = host.paths;
  const provision = delivery ? placeBinary(host, delivery) : useExisting(host);
  const script = ps`
    ${LOCK}
    foreach ($file in ${[binary, token]}) {
      if (Test-Path -LiteralPath $file -PathType Container) { throw "$file is a folder, not a file" }
    }
    if (-not (Read-File ${NOTES.owner})) {
      if (Get-K0s) { throw 'k0s has been installed here meanwhile' }
      ${beginNotes()}
      Save-File ${NOTES.owner} ${markText(mark)}
    }
    if (-not (Test-Owner ${markText(mark)})) { throw 'the host belongs to another cluster' }
    ${provision.script}`;
  return { script, stdin: provision.stdin };
}

type Provision = { script: PowerShell; stdin?: Job["stdin"] };

/** Linked, not copied, so that it is upgraded with the host's own package. */
function useExisting({ paths: { binary } }: HostRecord): Provision {
  const script = ps`
    if (-not (Test-Present ${binary})) {
      $found = Get-Command -Name 'k0s.exe' -CommandType Application -ErrorAction SilentlyContinue | Select-Object -First 1
      if (-not $found) { throw 'there is no k0s.exe on the PATH' }
      $null = New-Item -ItemType SymbolicLink -Path ${binary} -Value $found.Path -Force
    }
    Save-File ${NOTES.binary} ${`existing\n${binary}`}`;
  return { script };
}

/** The binary is private because SYSTEM runs it, wherever the spec has put it. One that runs cannot be replaced. */
function placeBinary(host: HostRecord, { content, version, stages }: Delivery): Provision {
  const { binary } = host.paths;
  const { fill, stdin } = receiving(content);
  const checkVersion = (wanted: string): PowerShell =>
    ps`if ($found -cne ${wanted}) { throw ("it is version $found, not " + ${wanted}) }`;
  const script = ps`
    $draft = ${draftBinary(host)}
    try {
      Write-Draft $draft $true ${fill}
      ${expectedDigest(content)}
      $actual = Get-FileDigest $draft
      if ($actual -ne $expected) { throw "its checksum is $actual, not $expected" }
      $found = Invoke-Program $draft 'version'
      ${version === undefined ? ps`` : checkVersion(version)}
      ${stages ? ps`` : ps`Stop-K0s`}
      Move-File $draft ${stages ? stagedBinary(host) : binary}
    } finally { Invoke-Patiently { Remove-File $draft } }
    Save-File ${stages ? NOTES.nextBinary : NOTES.binary} ($actual + ${`\n${binary}`})`;
  return { script, stdin };
}

function expectedDigest(content: Delivery["content"]): PowerShell {
  if ("stream" in content || content.digest !== undefined) return ps`$expected = ${content.digest ?? ""}`;
  const { url, name } = checksumsOf(content.url);
  return ps`
    try { $sums = Receive-Url ${url} } catch { throw ${`there is no checksum at ${url}`} }
    $expected = [regex]::Match($sums, '(?m)^([0-9a-f]{64}) [ *]' + [regex]::Escape(${name}) + '\r?$').Groups[1].Value
    if (-not $expected) { throw ${`there is no checksum for ${name}`} }`;
}

/** Writes Slipway's own state files, the mark last, and touches nothing of k0s's. */
export function adopt(host: HostRecord, mark: Mark, seen: string, installed: string | undefined): Job {
  const { binary } = host.paths;
  const notes = ps`
    ${beginNotes()}
    Save-File ${NOTES.installed} (Read-Text)
    Save-File ${NOTES.binary} ((Get-FileDigest ${binary}) + ${`\n${binary}`})
    ${recordChecksums(host)}`;
  const script = ps`
    ${LOCK}
    if (Test-Owner ${markText(mark)}) { return }
    if (-not (Test-Owner ${seen})) { throw 'its ownership mark has changed meanwhile' }
    ${installed ? notes : ps``}
    Save-File ${NOTES.owner} ${markText(mark)}`;
  return { script, stdin: installed && asTexts(installed) };
}
