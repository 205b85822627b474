import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isAnotherLiveRun, runEnclosed } from "./processes.ts";

const CACHE = "/var/cache/slipway-lab";
// debootstrap follows no virtual package, which is how cloud-init depends on the last of these.
const PACKAGES =
  "systemd,systemd-sysv,dbus,openssh-server,sudo,iproute2,curl,procps,iptables,containerd,runc,cloud-init,python3-cffi-backend";

// k0s starts a containerd of its own. Each host gets its own SSH key and machine ID. cloud-init runs only where
// it is given a seed, and its list of sources keeps it from asking any metadata service.
const RECIPE = `set -e
  debootstrap --variant=minbase --include=${PACKAGES} bookworm "$1" >"$1.log" 2>&1 || { tail "$1.log"; exit 1; }
  chroot "$1" useradd --create-home --password '*' deploy
  echo 'deploy ALL=(ALL) NOPASSWD: ALL' >"$1/etc/sudoers.d/deploy"
  chroot "$1" systemctl --quiet mask containerd.service console-getty.service timers.target
  echo '{ datasource_list: [NoCloud, None], network: { config: disabled }, locale: false }' >"$1/etc/cloud/cloud.cfg.d/99-lab.cfg"
  : >"$1/etc/cloud/cloud-init.disabled"
  rm -f "$1.log" "$1"/etc/ssh/ssh_host_* "$1"/var/cache/apt/archives/*.deb "$1/var/lib/dbus/machine-id"
  : >"$1/etc/machine-id"
  : >"$1/etc/resolv.conf"`;

/** The Debian root that every host starts from. It is built once for each recipe. */
export async function ensureBaseImage(): Promise<string> {
  const image = join(CACHE, `root-${createHash("sha256").update(RECIPE).digest("hex").slice(0, 12)}`);
  mkdirSync(CACHE, { recursive: true });
  removeAbandonedDrafts();
  if (existsSync(image)) return image;

  console.error(`Building the hosts' root in ${image}. This takes about three minutes, once.`);
  const draft = join(CACHE, `draft-${process.pid}`);
  try {
    if ((await runEnclosed(RECIPE, [draft])) !== 0) throw new Error("Could not build the hosts' root.");
    if (!existsSync(image)) renameSync(draft, image);
  } finally {
    removeAbandonedDrafts();
  }
  return image;
}

function removeAbandonedDrafts(): void {
  for (const name of readdirSync(CACHE)) {
    const pid = /^draft-(\d+)/.exec(name)?.[1];
    if (pid && !isAnotherLiveRun(pid)) rmSync(join(CACHE, name), { recursive: true });
  }
}
