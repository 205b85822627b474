import { posix } from "node:path";
import type { Mark } from "../../../../engine/provider.ts";
import { type Script, sh } from "../../../../vendors/ssh/script.ts";
import type { HostRecord } from "../../memo.ts";
import type { Job } from "../host.ts";
import { FILES, HAS_SERVICE, ifOurs, serviceControl, stagedBinary } from "./layout.ts";

const { folder, owner, ...NOTES } = FILES;

const FORGET = sh`
  rm -rf ${[...Object.values(NOTES), `${FILES.binary}-next`]}
  rm -f ${owner}`;

const FORGET_WIPED = sh`${FORGET}; rmdir ${folder} 2>/dev/null || true`;

export function unmark(mark: Mark, isWiped: boolean): Job {
  return { script: sh`${ifOurs(mark)}; ${isWiped ? FORGET_WIPED : FORGET}` };
}

export function wipe(host: HostRecord, mark: Mark, keepsMark: boolean): Job {
  const { binary, config, token, data, kubelet } = host.paths;
  const folders = [`--data-dir=${data}`, ...(kubelet ? [`--kubelet-root-dir=${kubelet}`] : [])];
  const leftovers = [
    config,
    `${config}.previous`,
    token,
    stagedBinary(host),
    `${binary}.slipway-draft`,
    ...(host.keepsBinary ? [] : [binary]),
  ];
  // `k0s reset` goes on past errors and then fails, so what counts is the state that it leaves. It removes an outside
  // runtime's containers only if it is told the socket.
  const script = sh`
    ${ifOurs(mark)}
    ${HAS_SERVICE}
    ${serviceControl(host)}
    is_installed() { has_service || [ -e ${`${data}/pki`} ] || [ -e ${`${data}/kubelet.conf`} ]; }
    if [ -e "$unit" ]; then control stop; fi
    if is_installed; then
      ${unmountVolumes(kubelet ?? `${data}/kubelet`)}
      runtime=$(grep -so -e "--cri-socket=[^ ']*" "$unit" || true)
      ${binary} reset ${folders} $runtime >&2 || true
    fi
    rm -f "$variables" "$values"; rmdir "$unit.d" 2>/dev/null || true
    reload
    if is_installed; then exit 1; fi
    rm -f ${leftovers}
    ${keepsMark ? sh`:` : FORGET_WIPED}`;
  return { script };
}

/** `k0s reset` has been known to empty the volumes that were still mounted in the folder that it removes. */
function unmountVolumes(kubeletFolder: string): Script {
  return sh`
    resolved=$(readlink -f ${kubeletFolder}) || resolved=${posix.normalize(kubeletFolder).replace(/\/$/, "")}
    below=$(printf %s/ "$resolved" | sed 's/ /\\040/g') awk '
      index($2, ENVIRON["below"]) == 1 && $3 != "tmpfs" { print $2 }' /proc/mounts | sort -r | while read -r escaped; do
      volume=$(printf %b "$(printf %s "$escaped" | sed 's/\\/\\0/g')")
      umount "$volume" || fail "the volume at $volume is still in use, and a reset could empty it"
    done`;
}
