import { SlipwayError } from "../../../../engine/errors.ts";
import type { Mark } from "../../../../engine/provider.ts";
import { ps } from "../../../../vendors/ssh/powershell.ts";
import { type HostRecord, markText } from "../../memo.ts";
import type { FactOptions, MachineFacts } from "../facts.ts";
import type { Job } from "../host.ts";
import { describeFiles, readFileLines } from "./files.ts";
import { kubeletCredentials, NOTES, PRELUDE, SERVICE, stagedBinary } from "./layout.ts";

/** The high and the system integrity level. An administrator whose token UAC has filtered has neither. */
const ELEVATED = String.raw`S-1-16-(12288|16384)\b`;
const MACHINES: Record<string, string> = { AMD64: "x86_64", ARM64: "arm64" };
/** What container runtimes and Calico add. */
const VIRTUAL_INTERFACE = /^vEthernet \((nat|Default Switch|WSL|.*_ep)\b/i;

export function factsJob(host: HostRecord, mark: Mark, { adopting = false, files = [] }: FactOptions): Job {
  const { binary, data } = host.paths;
  const [staged, kubeletConfig] = [stagedBinary(host), `${data}\\kubelet.conf`];
  const script = ps`
    ${PRELUDE}
    if ((Invoke-Program (Get-Tool 'whoami.exe') '/groups') -notmatch ${ELEVATED}) { return }
    function Write-Lines($name, $lines) { Write-Section $name (@($lines) -join [char]10) }
    function Write-Yes($name, $condition) { if ($condition) { Write-Section $name 'yes' } }
    function Write-Version($name, $program) { try { Write-Section $name (Invoke-Program $program 'version') } catch { } }
    function Write-Binary($name, $note, $program) {
      $digest, $path = (Read-File $note).Split([char]10)
      if ($path -ne ${binary} -or -not (Test-Present $program)) { return }
      Write-Section $name $digest
      Write-Version "$name-version" $program
    }
    Write-Section 'machine' $(if ($env:PROCESSOR_ARCHITEW6432) { $env:PROCESSOR_ARCHITEW6432 } else { $env:PROCESSOR_ARCHITECTURE })
    Write-Section 'hostname' (Invoke-Program (Get-Tool 'hostname.exe') @())
    Write-Section 'time' ([DateTimeOffset]::UtcNow.ToUnixTimeSeconds())
    Write-Lines 'addresses' (Get-NetIPAddress | Where-Object { $_.AddressState -eq 'Preferred' -and $_.SuffixOrigin -ne 'Random' } |
      Sort-Object SkipAsSource, InterfaceIndex | ForEach-Object { "$($_.IPAddress) $($_.InterfaceAlias)" })
    Write-Lines 'routes' (Get-NetRoute -DestinationPrefix '0.0.0.0/0' -ErrorAction SilentlyContinue |
      Sort-Object { $_.RouteMetric + $_.InterfaceMetric } | ForEach-Object { $_.InterfaceAlias })
    Write-Section 'owner' (Read-File ${NOTES.owner})
    Write-Section 'identity' (Read-File ${NOTES.identity})
    Write-Section 'started' (Read-File ${NOTES.started})
    Write-Section 'installed' (Read-File ${NOTES.installed})
    Write-Section 'restarting' (Read-File ${NOTES.restarting})
    Write-Yes 'joining' (Test-Present ${NOTES.joining})
    Write-Yes 'leaving' (Test-Present ${NOTES.leaving})
    Write-Yes 'data' ((Test-Present ${`${data}\\pki\\ca.crt`}) -or (Test-Present ${kubeletConfig}))
    Write-Yes 'joined' (Test-Present ${kubeletConfig})
    Write-Section 'server' ([regex]::Match((Read-File ${kubeletConfig}), '(?m)^ *server: *(\S+)').Groups[1].Value)
    try { Write-Section 'kubelet' ([regex]::Match((Read-File ${kubeletCredentials(host)}), '(?s)-----BEGIN CERT.*?END CERTIFICATE-----').Value) } catch { }
    if (Test-Present ${`${data}\\pki\\ca.crt`}) { Write-Section 'ca' (Get-FileDigest ${`${data}\\pki\\ca.crt`}) }
    Write-Lines 'files' $(${describeFiles(files)})

    $service = Get-K0s
    if ($service) {
      Write-Section 'service' $service.Status
      $sealed = Read-File ${NOTES.sealed}
      if ($sealed -and $sealed -ne (Get-SettingsDigest)) { Write-Section 'edited' ${`the ${SERVICE} service`} }
    } else {
      # It takes seconds, so a host that runs k0s is not asked.
      Write-Section 'containers' (Get-WindowsOptionalFeature -Online -FeatureName Containers).State
    }
    if (Test-Owner ${markText(mark)}) {
      Write-Binary 'binary' ${NOTES.binary} ${binary}
      Write-Binary 'staged' ${NOTES.nextBinary} ${staged}
    } elseif (${adopting} -and $service) {
      $settings = Get-Settings
      Write-Section 'command' $settings.ImagePath
      Write-Lines 'variables' $settings.Environment
      $program = [regex]::Match($settings.ImagePath, '^"[^"]*"|^\S*').Value.Trim('"')
      if ($program -eq ${binary}) { Write-Version 'binary-version' ${binary} }
    }`;
  return { script };
}

export function parseFacts(host: HostRecord, sections: Map<string, string>, { files = [] }: FactOptions): MachineFacts {
  const text = (name: string): string => sections.get(name) ?? "";
  // What it cannot read must not pass for missing.
  if (!sections.has("machine")) throw notAdministrator(host);
  return {
    system: "Windows",
    machine: MACHINES[text("machine")] ?? text("machine"),
    os: "windows",
    vendor: "",
    lacksMasquerading: false,
    certificates: [],
    init: "the service manager",
    executableSuffix: ".exe",
    needsNodeName: true,
    lacksContainers: sections.has("containers") && text("containers") !== "Enabled",
    addresses: addressesIn(text("addresses")),
    defaultDevice: text("routes").split("\n")[0] || undefined,
    files: readFileLines(text("files"), files),
    isRunning: ["Running", "StartPending"].includes(text("service")),
    foreign: sections.has("command")
      ? { args: argumentsIn(text("command")), config: "", variables: text("variables") }
      : undefined,
  };
}

/** Calico moves the address of "Ethernet" to "vEthernet (Ethernet)", and a spec may go on naming either. */
function addressesIn(lines: string): MachineFacts["addresses"] {
  return [...lines.matchAll(/^(?!127\.|169\.254\.|::1 |fe80:)([\da-f.:]+) (.+)$/gm)].flatMap(
    ([, ip = "", alias = ""]) => {
      const devices = new Set([alias, alias.replace(/^vEthernet \((.+)\)$/, "$1")]);
      return [...devices].map((device) => ({ device, ip, isVirtual: VIRTUAL_INTERFACE.test(alias) }));
    },
  );
}

/** Undoes the quoting of a Windows command line, where backslashes are special only before a quote. */
function argumentsIn(line: string): string[] {
  const words = line.match(/(?:\\[\\"]|[^\s"]|"(?:\\.|[^"\\])*")+/g) ?? [];
  return words.map((word) =>
    word.replace(/(\\*)"/g, (_match, { length }: string) => "\\".repeat(length >> 1) + (length % 2 ? '"' : "")),
  );
}

function notAdministrator({ id, ssh }: HostRecord): SlipwayError {
  return new SlipwayError("NotAdministrator", `${ssh.user} is not an administrator on ${id}.`, {
    host: id,
    remedy:
      "Log in as a member of Administrators. Over WinRM, a local one other than Administrator also needs LocalAccountTokenFilterPolicy set to 1.",
  });
}
