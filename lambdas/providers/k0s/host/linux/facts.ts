import type { Mark } from "../../../../engine/provider.ts";
import { type Script, section, sh } from "../../../../vendors/ssh/script.ts";
import { type HostRecord, isController, markText } from "../../memo.ts";
import { AUTHORITIES, ISSUED, readCertificates } from "../certificates.ts";
import { type FactOptions, type MachineFacts, pairsIn } from "../facts.ts";
import type { Job } from "../host.ts";
import { NODE_FACTS } from "../nodes.ts";
import { describeFiles, readFileLines } from "./files.ts";
import {
  FILES,
  HAS_SERVICE,
  kubectl,
  kubeletCredentials,
  listMembers,
  serviceControl,
  stagedBinary,
} from "./layout.ts";
import { EXPOSED_VARIABLES } from "./variables.ts";

/** Bridges and tunnels of container runtimes, which other hosts cannot reach. */
const VIRTUAL_INTERFACE = /^(docker|br-|virbr|veth|cni|kube-|cali|flannel|cilium|tunl|vxlan|lxc|lxd|podman|dummy)/;
/** IPv6's privacy addresses come and go. */
const LASTING_ADDRESS = /^\d+:\s+(\S+)\s+inet6? ([\da-f.:]+)(?![\da-f.:]|.*\b(?:temporary|deprecated|tentative)\b)/gm;

/**
 * It runs as root: a file that cannot be read must not pass for missing. Most of its time goes into starting programs,
 * so it uses the shell's own commands where it can.
 */
export function factsJob(
  host: HostRecord,
  mark: Mark,
  { health = false, adopting = false, files = [] }: FactOptions,
): Job {
  const { binary, data, config } = host.paths;
  const staged = stagedBinary(host);
  const joinedSign = isController(host) ? `${data}/etcd/member/snap/db` : `${data}/kubelet.conf`;
  const when = (condition: boolean): Script => (condition ? sh`true` : sh`false`);
  const script = sh`
    ${serviceControl(host)}
    ${HAS_SERVICE}
    show() { if [ -e "$1" ]; then while IFS= read -r line || [ -n "$line" ]; do printf '%s\n' "$line"; done <"$1"; fi; }
    names_binary() { [ -e "$1" ] && { read -r _; read -r path; } <"$1" && [ "$path" = ${binary} ]; }
    yes_if() { if "$@"; then echo yes; fi; }
    owner=$(show ${FILES.owner}) verified=false foreign=false
    if [ "$owner" = ${markText(mark)} ]; then
      if names_binary ${FILES.binary} && [ -x ${binary} ]; then verified=true; fi
    elif ${when(adopting)} && [ -e "$unit" ]; then
      foreign=true
      if [ "$(sed -n -e 's/^ExecStart=//p' -e 's/^command=//p' "$unit" | cut -d ' ' -f 1 | tr -d '"' | cut -c 2-)" = ${binary.slice(1)} ]; then verified=true; fi
    fi
    set -- $(uname -s -n -m)
    ${section("system")}; echo "$1"
    ${section("hostname")}; echo "$2"
    ${section("machine")}; echo "$3"
    ${section("time")}; date +%s
    ${section("os")}; show /etc/os-release
    ${section("vendor")}; show /sys/class/dmi/id/sys_vendor
    ${section("init")}; echo "$init"
    ${section("addresses")}; ip -o addr show scope global || true
    ${section("routes")}; ip -4 route || true
    ${section("owner")}; echo "$owner"
    ${section("identity")}; show ${FILES.identity}
    ${section("binary")}; show ${FILES.binary}
    ${section("binary-version")}; if $verified; then ${binary} version || true; fi
    if [ "$owner" = ${markText(mark)} ] && [ -x ${staged} ] && names_binary ${`${FILES.binary}-next`}; then
      ${section("staged")}; show ${`${FILES.binary}-next`}
      ${section("staged-version")}; ${staged} version || true
    fi
    ${section("started")}; show ${FILES.started}
    ${section("installed")}; show ${FILES.installed}
    ${section("manifests")}; show ${FILES.manifests}
    ${section("edited")}; show ${FILES.sealed} | while read -r digest file; do
      case $(sha256sum "$file" 2>/dev/null || true) in *"$digest"*) ;; *) echo "$file" ;; esac
    done
    ${section("files")}; ${files.length > 0 ? describeFiles(files.map(({ path }) => path)) : sh`:`}
    ${section("exposed")}; ${EXPOSED_VARIABLES}
    ${section("joining")}; yes_if [ -e ${FILES.joining} ]
    ${section("restarting")}; show ${FILES.restarting}
    ${section("leaving")}; yes_if [ -e ${FILES.leaving} ]
    ${section("service")}; yes_if has_service
    ${section("masquerade")}; if ! has_service && command -v firewall-cmd >/dev/null; then firewall-cmd --query-masquerade 2>/dev/null || true; fi
    ${section("data")}; yes_if [ -e ${`${data}/pki/ca.crt`} ]; yes_if [ -e ${`${data}/kubelet.conf`} ]
    ${section("joined")}; yes_if [ -e ${joinedSign} ]
    ${section("server")}; show ${`${data}/kubelet.conf`} | while read -r field url; do [ "$field" != server: ] || echo "$url"; done
    ${section("kubelet")}; if [ -e ${kubeletCredentials(host)} ]; then sed -n '/BEGIN CERT/,/END CERT/p' ${kubeletCredentials(host)}; fi
    ${isController(host) ? certificates(data) : sh`:`}
    ${section("ca")}; if [ -e ${`${data}/pki/ca.crt`} ]; then sha256sum <${`${data}/pki/ca.crt`}; fi
    ${section("state")}; current=$(state); echo "$current"
    if $foreign; then
      ${section("unit")}; show "$unit"
      ${section("config")}; show ${config}
      ${section("variables")}; show "$variables"; show "$values"
    fi
    if ${when(health && isController(host))} && [ "$current" = active ] && $verified; then
      ${healthOf(host)}
    fi`;
  return { script };
}

/** Each call of k0s takes a moment, so the parts of the pipe run at once. Each passes on what the last has printed. */
function healthOf(host: HostRecord): Script {
  return sh`
    { ${section("members")}; ${listMembers(host)} || true; } |
      { ${section("ready")}; ${kubectl(host)} get --raw=/readyz </dev/null || true; cat; } |
      { ${section("nodes")}; ${kubectl(host)} get nodes -o ${NODE_FACTS} </dev/null || true; cat; }`;
}

/** tail heads each file with its name. */
function certificates(data: string): Script {
  return sh`
    if [ -d ${`${data}/pki`} ]; then (
      cd ${`${data}/pki`}
      ${section("keys")}; for name in ${AUTHORITIES}; do [ ! -e "$name.key" ] || echo "$name"; done
      ${section("certificates")}; tail -n +1 ${[...AUTHORITIES, ...ISSUED].map((name) => `${name}.crt`)} 2>/dev/null || true
    ) fi`;
}

export function parseFacts(sections: Map<string, string>): MachineFacts {
  const text = (name: string): string => sections.get(name) ?? "";
  return {
    system: text("system"),
    machine: text("machine"),
    os: /^ID="?([^"\n]*)/m.exec(text("os"))?.[1] ?? "",
    vendor: text("vendor"),
    init: text("init"),
    executableSuffix: "",
    needsNodeName: false,
    lacksContainers: false,
    lacksMasquerading: text("masquerade") === "no",
    certificates: readCertificates(
      pairsIn(text("certificates"), /^==> (.+)\.crt <==$([^<]*-----)/gm),
      text("keys").split("\n"),
    ),
    addresses: [...text("addresses").matchAll(LASTING_ADDRESS)].map(([, device = "", ip = ""]) => ({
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
