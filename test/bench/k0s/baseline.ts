/** The floor: the least that an install can be and still be safe, as a script over OpenSSH. */
import { stringify } from "yaml";
import type { Lab } from "../../lab/hosts.ts";
import { assignments } from "../../support/stand-in/shell.ts";
import type { Download } from "./cluster-file.ts";
import { RELAY_PORT } from "./relay.ts";

/** It waits on the hosts, and starts the workers beside a third controller as Slipway does. */
const INSTALL = String.raw`
on() { ssh -F ssh_config -o ControlMaster=auto -o ControlPath=%C -o ControlPersist=20 "$@"; }
jobs=
beside() { "$@" & jobs="$jobs $!"; }
finish() { for job in $jobs; do wait "$job"; done; jobs=; }
token() { on "$first" k0s token create --role="$1" --expiry=15m; }

download() {
  on "$1" "curl -fsS -o /usr/local/bin/k0s $url && echo '$digest  /usr/local/bin/k0s' | sha256sum -c --quiet &&
    chmod 755 /usr/local/bin/k0s && mkdir -p /etc/k0s && cat >/etc/k0s/k0s.yaml" <k0s.yaml
}
controller() {
  echo "$2" | on "$1" "cat >/etc/k0s/k0stoken && k0s install controller $controller_flags $3 &&
    systemctl start k0scontroller && until k0s kubectl get --raw=/readyz >/dev/null 2>&1; do sleep 0.5; done"
}
worker() {
  echo "$2" | on "$1" "cat >/etc/k0s/k0stoken && k0s install worker $worker_flags $joining && systemctl start k0sworker"
}

joining=--token-file=/etc/k0s/k0stoken
for host in $first $others $workers; do beside download "$host"; done
finish
controller "$first" "" ""
for host in $others; do
  finish
  beside controller "$host" "$(token controller)" "$joining"
done
shared=$(token worker)
for host in $workers; do beside worker "$host" "$shared"; done
on "$first" "until [ \$(k0s kubectl get nodes 2>/dev/null | grep -cw Ready) = $count ]; do sleep 0.5; done
  k0s kubeconfig admin" >kubeconfig
finish`;

const NO_CHANGE = `
jobs=
for host in $first $others $workers; do ssh -F ssh_config "$host" true & jobs="$jobs $!"; done
for job in $jobs; do wait "$job"; done`;

/** The files of the baseline's folder, by name. */
export function baselineFiles(lab: Lab, controllers: number, { url, digest }: Download): Record<string, string> {
  const addresses = lab.hosts.map(({ address }) => address);
  const settings = assignments({
    first: addresses[0]!,
    others: addresses.slice(1, controllers).join(" "),
    workers: addresses.slice(controllers).join(" "),
    count: addresses.length - controllers,
    controller_flags: lab.installFlags.controller.join(" "),
    worker_flags: lab.installFlags.worker.join(" "),
    url,
    digest,
  });
  const options = [`Port ${RELAY_PORT}`, "User root", `IdentityFile ${lab.keyPath}`, "UserKnownHostsFile pinned"];
  return {
    "install.sh": `set -eu\n${settings}${INSTALL}`,
    "no change.sh": `set -eu\n${settings}${NO_CHANGE}`,
    "k0s.yaml": stringify(lab.k0sConfig),
    // The same key exchange as Slipway's. OpenSSH's default costs several times as much.
    ssh_config: [...options, "BatchMode yes", "KexAlgorithms curve25519-sha256", ""].join("\n"),
    pinned: lab.hosts.map(({ address, hostKey }) => `[${address}]:${RELAY_PORT} ${hostKey}\n`).join(""),
  };
}
