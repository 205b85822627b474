import type { Mark } from "../../../../engine/provider.ts";
import { TRY_AGAIN } from "../../../../vendors/ssh/remote.ts";
import { type Script, sh } from "../../../../vendors/ssh/script.ts";
import { type HostRecord, isController, markText } from "../../memo.ts";

/** What Slipway keeps on a host. Progress lives here, not in the service, so an install resumes from the host. */
export const FILES = {
  folder: "/etc/k0s",
  /** The mark: written first, removed last. */
  owner: "/etc/k0s/slipway-owner",
  /** The digest of the binary that was put in place, then its path. */
  binary: "/etc/k0s/slipway-binary",
  /** The settings that the service was installed with. Secrets are by reference, but for charts' values. */
  installed: "/etc/k0s/slipway-installed",
  /** There from the start of an install until the host is confirmed in the cluster. */
  joining: "/etc/k0s/slipway-joining",
  /** The checksums of the config, the unit and its variables as they were written, which show an edit. */
  sealed: "/etc/k0s/slipway-sealed",
  /** The version that the service was last started with. */
  started: "/etc/k0s/slipway-started",
  /** There from before a drain until the host is back. Says what is left to undo. */
  restarting: "/etc/k0s/slipway-restarting",
  /** There once its removal has begun, after which it is never started again. */
  leaving: "/etc/k0s/slipway-leaving",
  /** The digest of the secrets among the manifests, on the controller that applied them. */
  manifests: "/etc/k0s/slipway-manifests",
  /** Random, and written with the mark. */
  identity: "/etc/k0s/slipway-identity",
  /** A folder with the cached digest of each large or downloaded file. */
  placed: "/etc/k0s/slipway-files",
  /** A folder in which containerd's next drop-ins wait for the host's turn in an upgrade. */
  dropIns: "/etc/k0s/slipway-drop-ins",
} as const;

export const DROP_INS = "/etc/k0s/containerd.d";

/** Where the next binary waits, verified, for the host's turn. */
export const stagedBinary = ({ paths }: HostRecord): string => `${paths.binary}.slipway-next`;

const SERVICES = ["k0scontroller", "k0sworker"];

/** Succeeds if k0s is installed in either role, under either init system. */
export const HAS_SERVICE = sh`
  has_service() {
    for file in ${SERVICES.flatMap((name) => [`/etc/systemd/system/${name}.service`, `/etc/init.d/${name}`])}; do
      [ ! -e "$file" ] || return 0
    done
    return 1
  }`;

/** Hides the init system behind $unit, $variables, $values, `control VERB`, `reload`, `state` and `log_tail`. */
export function serviceControl(host: HostRecord): Script {
  const [name, binary] = [isController(host) ? "k0scontroller" : "k0sworker", host.paths.binary];
  // OpenRC's daemons would inherit the lock. Its logs are named after the binary.
  return sh`
    values=${`/etc/systemd/system/${name}.service.d/variables`}
    if [ -d /run/systemd/system ]; then
      init=systemd unit=${`/etc/systemd/system/${name}.service`} variables=${`/etc/systemd/system/${name}.service.d/env.conf`}
      control() { systemctl "$1" ${name}; }
      reload() { systemctl daemon-reload; }
      state() { systemctl is-active ${name} || true; }
      log_tail() { journalctl -u ${name} -n 3 --no-pager -o cat || true; }
    else
      init=$(if command -v rc-service >/dev/null; then echo openrc; fi) unit=${`/etc/init.d/${name}`} variables=${`/etc/conf.d/${name}`}
      control() { rc-service ${name} "$1" >&2 9>&-; }
      reload() { :; }
      state() { if rc-service ${name} status >/dev/null 2>&1; then echo active; fi; }
      log_tail() {
        log=/var/log/$(basename "$(readlink -f ${binary})")
        for file in "$log.log" "$log.err"; do tail -n 3 "$file" || true; done
      }
    fi`;
}

/** Records checksums of the service's files, so that a later edit shows as drift. It follows `serviceControl`. */
export function recordChecksums({ paths }: HostRecord): Script {
  return sh`
    for file in ${paths.config} "$unit" "$variables" "$values"; do
      if [ -e "$file" ]; then set -- $(sha256sum <"$file"); echo "$1 $file"; fi
    done >${FILES.sealed}
    ${paths.binary} version >${FILES.started}`;
}

/** `fail MESSAGE`, and `save PATH BASE64`, which writes a private file whole or not at all. */
export const HELPERS = sh`
  fail() { echo "$1" >&2; exit 1; }
  save() { mkdir -p "$(dirname "$1")"; (umask 077; printf %s "$2" | base64 -d >"$1.draft"); mv -f "$1.draft" "$1"; }`;

/** Texts for a script to `read`, one a line, and then `save`. */
export function asLines(...texts: string[]): string {
  return texts.map((text) => `${Buffer.from(text).toString("base64")}\n`).join("");
}

/** The kernel drops the lock when the script ends, so a command that outlives its connection still holds it. */
export const LOCK = sh`
  exec 9>/run/slipway.lock
  flock -n 9 || { echo "another change is under way on this host" >&2; exit ${TRY_AGAIN}; }`;

/** Starts every script that changes a host: takes the lock, and fails unless the host has this mark. */
export function asOwner(mark: Mark): Script {
  return sh`
    ${LOCK}
    ${HELPERS}
    [ "$(cat ${FILES.owner})" = ${markText(mark)} ] || fail "the host does not belong to this cluster"`;
}

/** Like `asOwner`, but succeeds at once without the mark: the host is wiped already, or was never this cluster's. */
export function ifOurs(mark: Mark): Script {
  return sh`
    ${LOCK}
    ${HELPERS}
    [ -e ${FILES.owner} ] && [ "$(cat ${FILES.owner})" = ${markText(mark)} ] || exit 0`;
}

export const FETCH = sh`
  fetch() {
    if command -v curl >/dev/null; then curl -fsSL --retry 3 --connect-timeout 20 "$1"; else wget -q -T 20 -O - "$1"; fi
  }`;

/** Without a quorum it would wait for ever, and some versions answer on stderr. It fails where k0s has no etcd. */
export function listMembers({ paths }: HostRecord): Script {
  return sh`timeout 10 ${paths.binary} etcd member-list --data-dir=${paths.data} 2>&1`;
}

export function kubectl({ paths }: HostRecord): Script {
  return sh`${paths.binary} kubectl --kubeconfig=${`${paths.data}/pki/admin.conf`} --request-timeout=5s`;
}

/** The kubelet's certificate and its key. The kubelet renews them by itself, for as long as they are valid. */
export function kubeletCredentials({ paths }: HostRecord): string {
  return `${paths.kubelet ?? `${paths.data}/kubelet`}/pki/kubelet-client-current.pem`;
}

/** Makes k0s get new credentials for the kubelet at its next start. */
export function forgetKubelet(host: HostRecord): Script {
  return sh`rm -f ${`${host.paths.data}/kubelet.conf`} ${kubeletCredentials(host)}`;
}
