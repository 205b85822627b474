import type { Mark } from "../../../../core/provider.ts";
import { type HostRecord, isController } from "../../memo.ts";
import { type Script, section, sh } from "../../ssh/script.ts";
import type { MachineFacts, Questions } from "../facts.ts";
import type { Job } from "../host.ts";
import { markText } from "../mark.ts";
import { describeFiles, readFileLines } from "./files.ts";
import { FILES, HAS_SERVICE, kubectl, listMembers, serviceControl, stagedBinary } from "./layout.ts";

/** Bridges and tunnels of container runtimes, which other hosts cannot reach. */
const VIRTUAL_INTERFACE = /^(docker|br-|virbr|veth|cni|kube-|cali|flannel|cilium|tunl|vxlan|lxc|lxd|podman|dummy)/;

/** It runs as root: a file that cannot be read must not pass for missing. */
export function survey(host: HostRecord, mark: Mark, { health = false, adopting = false, files = [] }: Questions): Job {
  const { binary, data, config } = host.paths;
  const staged = stagedBinary(host);
  const joinedSign = isController(host) ? `${data}/etcd/member/snap/db` : `${data}/kubelet.conf`;
  const when = (condition: boolean): Script => (condition ? sh`true` : sh`false`);
  const script = sh`
    ${serviceControl(host)}
    ${HAS_SERVICE}
    show() { if [ -e "$1" ]; then cat "$1"; fi; }
    yes_if() { if "$@"; then echo yes; fi; }
    owner=$(show ${FILES.owner}) verified=false foreign=false
    if [ "$owner" = ${markText(mark)} ]; then
      if [ "$(show ${FILES.binary} | sed 1d)" = ${binary} ] && [ -x ${binary} ]; then verified=true; fi
    elif ${when(adopting)} && [ -e "$unit" ]; then
      foreign=true
      if [ "$(sed -n -e 's/^ExecStart=//p' -e 's/^command=//p' "$unit" | cut -d ' ' -f 1 | tr -d '"' | cut -c 2-)" = ${binary.slice(1)} ]; then verified=true; fi
    fi
    ${section("system")}; uname -s
    ${section("machine")}; uname -m
    ${section("os")}; show /etc/os-release | sed -n 's/^ID=//p'
    ${section("hostname")}; uname -n
    ${section("init")}; echo "$init"
    ${section("addresses")}; ip -o -4 addr show scope global || true
    ${section("routes")}; ip -4 route || true
    ${section("owner")}; echo "$owner"
    ${section("identity")}; show ${FILES.identity}
    ${section("binary")}; show ${FILES.binary}
    ${section("binary-version")}; if $verified; then ${binary} version || true; fi
    if [ "$owner" = ${markText(mark)} ] && [ -x ${staged} ] && [ "$(show ${`${FILES.binary}-next`} | sed 1d)" = ${binary} ]; then
      ${section("staged")}; show ${`${FILES.binary}-next`}
      ${section("staged-version")}; ${staged} version || true
    fi
    ${section("started")}; show ${FILES.started}
    ${section("installed")}; show ${FILES.installed}
    ${section("manifests")}; show ${FILES.manifests}
    ${section("edited")}; show ${FILES.sealed} | while read -r digest file; do
      [ "$(show "$file" | sha256sum | cut -c 1-64)" = "$digest" ] || echo "$file"
    done
    ${section("files")}; ${files.length > 0 ? describeFiles(files.map(({ path }) => path)) : sh`:`}
    ${section("joining")}; yes_if [ -e ${FILES.joining} ]
    ${section("restarting")}; show ${FILES.restarting}
    ${section("leaving")}; yes_if [ -e ${FILES.leaving} ]
    ${section("service")}; yes_if has_service
    ${section("data")}; yes_if [ -e ${`${data}/pki/ca.crt`} ]; yes_if [ -e ${`${data}/kubelet.conf`} ]
    ${section("joined")}; yes_if [ -e ${joinedSign} ]
    ${section("server")}; show ${`${data}/kubelet.conf`} | sed -n 's/^ *server: *//p'
    ${section("ca")}; if [ -e ${`${data}/pki/ca.crt`} ]; then sha256sum <${`${data}/pki/ca.crt`}; fi
    ${section("state")}; current=$(state); echo "$current"
    if $foreign; then
      ${section("unit")}; show "$unit"
      ${section("config")}; show ${config}
      ${section("variables")}; show "$variables"
    fi
    if ${when(health && isController(host))} && [ "$current" = active ] && $verified; then
      ${section("ready")}; ready=$(${kubectl(host)} get --raw=/readyz || true); echo "$ready"
      if [ "$ready" = ok ]; then
        ${section("nodes")}; ${kubectl(host)} get nodes --no-headers || true
        ${section("members")}; ${listMembers(host)} || true
      fi
    fi`;
  return { script };
}

export function readSurvey(sections: Map<string, string>): MachineFacts {
  const text = (name: string): string => sections.get(name) ?? "";
  return {
    system: text("system"),
    machine: text("machine"),
    os: text("os").replaceAll('"', ""),
    init: text("init"),
    executableSuffix: "",
    needsNodeName: false,
    lacksContainers: false,
    addresses: [...text("addresses").matchAll(/^\d+:\s+(\S+)\s+inet ([\d.]+)/gm)].map(([, device = "", ip = ""]) => ({
      device,
      ip,
      isVirtual: VIRTUAL_INTERFACE.test(device),
    })),
    defaultDevice: /^default .*\bdev (\S+)/m.exec(text("routes"))?.[1],
    files: readFileLines(text("files")),
    // A service that is between a crash and its restart is on its way up, and starting it again would not help.
    isRunning: ["active", "activating"].includes(text("state")),
    foreign: sections.has("unit")
      ? { args: argumentsIn(text("unit")), config: text("config"), variables: text("variables") }
      : undefined,
  };
}

/** k0s writes each flag as --name=value: for systemd with its spaces escaped, and for OpenRC in quotes. */
function argumentsIn(unit: string): string[] {
  const line = /^(?:ExecStart|command_args)=(.*)$/m.exec(unit)?.[1] ?? "";
  return [...line.replace(/^"|"$/g, "").matchAll(/'([^']*)'|(\S+)/g)].map(([, quoted, plain]) =>
    (quoted ?? plain ?? "").replaceAll("\\x20", " "),
  );
}
