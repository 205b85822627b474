import { win32 } from "node:path";
import type { Mark } from "../../../../engine/provider.ts";
import { ps } from "../../../../vendors/ssh/powershell.ts";
import type { HostRecord } from "../../memo.ts";
import type { Job } from "../host.ts";
import { draftBinary, ifOurs, NOTES, NOTES_FOLDER, SERVICE, stagedBinary } from "./layout.ts";

const CALICO_FILES = ["10-calico.conflist", "calico-kubeconfig"].map((name) => `C:\\etc\\cni\\net.d\\${name}`);

/** Unlike `Remove-Item -Recurse` in 5.1, this does not follow links. */
const REMOVE_TREE = ps`function Remove-Tree($path) { if (Test-Present $path) { [IO.Directory]::Delete((Resolve-Full $path), $true) } }`;

/** A pod's volumes are links below the kubelet's folder, and `k0s reset` uses `Remove-Item -Recurse` on that. */
const REMOVE_LINKS = ps`
  function Remove-Links([IO.DirectoryInfo]$folder) {
    try { $children = $folder.GetDirectories() } catch [IO.PathTooLongException], [IO.DirectoryNotFoundException] { return }
    foreach ($child in $children) {
      if ($child.Attributes -band [IO.FileAttributes]::ReparsePoint) { $child.Delete() } else { Remove-Links $child }
    }
  }`;

/** A service's `Start` in the registry. */
const DISABLED = 4;

/** Only disabling a service calls off the restart that follows a failure. A half-deleted one is disabled. */
const STOP_FOR_GOOD = ps`
  if ((Get-K0s) -and (Get-Settings).Start -ne ${DISABLED}) { Invoke-Program (Get-Tool 'sc.exe') ${["config", SERVICE, "start=", "disabled"]} }
  Stop-K0s`;

const { owner, placed, ...OTHER_NOTES } = NOTES;

const FORGET = ps`
  Remove-Tree ${placed}
  foreach ($note in ${[...Object.values(OTHER_NOTES), owner]}) { Remove-File $note }
  Remove-Tree ${NOTES_FOLDER}`;

const FORGET_WIPED = ps`
  ${FORGET}
  try { [IO.Directory]::Delete((Resolve-Full ${win32.dirname(NOTES_FOLDER)})) } catch { }`;

export function stop(mark: Mark): Job {
  return { script: ps`${ifOurs(mark)}; ${STOP_FOR_GOOD}` };
}

export function unmark(mark: Mark, isWiped: boolean): Job {
  return { script: ps`${ifOurs(mark)}; ${REMOVE_TREE}; ${isWiped ? FORGET_WIPED : FORGET}` };
}

/**
 * `k0s reset` comes to Windows only in 1.35, and goes on past errors, so what it leaves is removed here. The service and
 * the credentials have to go. Image layers, and what a container still holds, may stay.
 */
export function wipe(host: HostRecord, mark: Mark, keepsMark: boolean): Job {
  const { binary, token, data, kubelet } = host.paths;
  const kubeletFolder = kubelet ?? `${data}\\kubelet`;
  const [kubeletConfig, keyFolders] = [`${data}\\kubelet.conf`, [`${kubeletFolder}\\pki`, `${data}\\pki`]];
  const reset = ["reset", `--data-dir=${data}`, ...(kubelet ? [`--kubelet-root-dir=${kubelet}`] : [])];
  const leftovers = [token, stagedBinary(host), draftBinary(host), ...(host.keepsBinary ? [] : [binary])];
  const script = ps`
    ${ifOurs(mark)}
    ${REMOVE_TREE}
    ${REMOVE_LINKS}
    ${STOP_FOR_GOOD}
    if ((Get-K0s) -or (${[kubeletConfig, ...keyFolders]} | Where-Object { Test-Present $_ })) {
      Remove-Links (Resolve-Full ${kubeletFolder})
      $words = ${reset}
      if ((Get-K0s) -and "$((Get-Settings).ImagePath)" -match '--cri-socket=[^\s"]+') { $words += $Matches[0] }
      try { Invoke-Program ${binary} $words } catch { }
      if (Get-K0s) { Invoke-Program (Get-Tool 'sc.exe') ${["delete", SERVICE]} }
      foreach ($folder in ${[kubeletFolder, data]}) { try { Remove-Tree $folder } catch { } }
      foreach ($file in ${[...CALICO_FILES, kubeletConfig]}) { Remove-File $file }
      foreach ($folder in ${keyFolders}) { Remove-Tree $folder }
      Invoke-Patiently { if (Get-K0s) { throw 'its service is still in use' } }
    }
    foreach ($file in ${leftovers}) { Invoke-Patiently { Remove-File $file } }
    ${keepsMark ? ps`` : FORGET_WIPED}`;
  return { script };
}
