import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { sha256 } from "../../lambdas/engine/ids.ts";
import type { ObserveContext } from "../../lambdas/engine/provider.ts";
import { gatherFacts } from "../../lambdas/providers/k0s/host/facts.ts";
import { type Host, hostOf, type Job } from "../../lambdas/providers/k0s/host/host.ts";
import { DEFAULT_PATHS } from "../../lambdas/providers/k0s/host/paths.ts";
import { LOCK } from "../../lambdas/providers/k0s/host/windows/layout.ts";
import type { HostRecord } from "../../lambdas/providers/k0s/memo.ts";
import { inputFor, POWERSHELL_LINE, type PowerShell, ps } from "../../lambdas/vendors/ssh/powershell.ts";
import { Remote } from "../../lambdas/vendors/ssh/remote.ts";
import { type ReleaseServer, standInBinary, startHosts, startReleaseServer } from "../support/hosts/index.ts";
import { pwsh, QUIET_PWSH, type WindowsHost } from "../support/hosts/windows/host.ts";
import { CURRENT, NEXT } from "../support/k0s.ts";
import { AWKWARD, BINARY } from "./support.ts";

// Each command costs a start of PowerShell, so these run single jobs, without the reads that surround them in an apply.

const MARK = { serviceId: "s", resourceId: "r" };
const aFile = (path: string, mode = "644") => ({ path, mode, folderMode: "755", source: { url: "" } });
const upload = (bytes: Buffer, digest = sha256(bytes)) => ({ stream: Readable.from([bytes]), digest });

let [windows, releases, remote, record, host] = [] as unknown as [WindowsHost, ReleaseServer, Remote, HostRecord, Host];
const run = (job: Job, seconds?: number) => remote.run(record, { purpose: "work", ...job, seconds });

beforeAll(async () => {
  const fleet = await startHosts(0);
  [windows, releases] = await Promise.all([fleet.startWindows({ shell: "powershell" }), startReleaseServer([CURRENT])]);
  const ssh = { address: windows.address, port: windows.port, user: "root", key: { secretRef: "key" } };
  record = { id: "win", role: "worker", system: "windows", ssh, paths: DEFAULT_PATHS.windows };
  host = hostOf(record, MARK);
  const context = { ssh: {}, reveal: async () => fleet.privateKey, redact: (text) => text };
  remote = new Remote(context as unknown as ObserveContext);
  return async () => {
    remote.close();
    await Promise.all([fleet.stop(), releases.stop()]);
  };
});

describe("the binary", () => {
  it("is neither run nor kept if its checksum is wrong", async () => {
    releases.corruptBinary = true;
    const content = { url: `${releases.url}/${CURRENT}/k0s-${CURRENT}-amd64.exe`, digest: undefined, variables: [] };
    await expect(run(host.prepare({ content, version: CURRENT, stages: false }))).rejects.toThrow("its checksum is");
    expect(Object.keys(windows.snapshot().files).filter((path) => path.includes("Program Files"))).toEqual([]);
  });

  it("is refused if it is another version", async () => {
    const job = host.prepare({ content: upload(standInBinary(NEXT, "windows")), version: CURRENT, stages: false });
    await expect(run(job)).rejects.toThrow(`it is version ${NEXT}, not ${CURRENT}`);
  });

  it("may be the host's own", async () => {
    windows.write("C:/tools/k0s.exe", standInBinary(NEXT, "windows"), 0o755);
    await run(host.prepare(undefined));
    expect(readFileSync(windows.locate(BINARY))).toEqual(standInBinary(NEXT, "windows"));
  });
});

describe("a file", () => {
  it("arrives byte for byte, uploaded or downloaded, and is then recognised", async () => {
    const bytes = randomBytes(1_500_000);
    const files = [aFile("images/bundle.tar", "600"), aFile("C:/a.bin"), aFile("C:/missing")];
    await run(host.place(files[0]!, upload(bytes)));
    await run(host.place(files[1]!, { url: releases.put("/a?b=1&c", bytes), variables: [] }));
    const facts = await gatherFacts(remote, record, host, { files });
    expect(facts.files).toMatchObject([
      { digest: sha256(bytes), mode: "600", origin: "-" },
      { digest: sha256(bytes), mode: "644", origin: expect.stringMatching(/^\w+$/) },
      undefined,
    ]);
    expect(facts.binary).toEqual({ digest: "existing", version: NEXT });
  });

  it("stays as it was if the new one is cut short", async () => {
    windows.write("kept", "old");
    const job = host.place(aFile("kept"), upload(Buffer.from("ne"), sha256("new")));
    await expect(run(job)).rejects.toThrow("it arrived damaged");
    expect([windows.read("kept"), windows.exists("kept.slipway-draft")]).toEqual(["old", false]);
  });
});

describe("a script", () => {
  it("does not read its input through the console's stream, which hangs under Windows' sshd", async () => {
    const sections = await run({ script: ps`Write-Section 'output' $stdin.BaseStream.GetType().Name` });
    expect(sections.get("output")).toBe("FileStream");
  });

  it("does not change a host that has another cluster's mark", async () => {
    const other = hostOf(record, { ...MARK, resourceId: "R" });
    await expect(run(other.prepare(undefined))).rejects.toThrow("belongs to another cluster");
    await expect(run(other.beginRestart([]))).rejects.toThrow("does not belong to this cluster");
    await run(other.wipe({ keepsMark: false }));
    expect(windows.exists(BINARY)).toBe(true);
  });

  it("waits its turn while another holds the lock", async () => {
    const holding = run({
      script: ps`${LOCK}; Save-File 'held' ''; while (Test-Present 'held') { Start-Sleep -Milliseconds 50 }`,
    });
    await vi.waitUntil(() => windows.exists("held"), 60_000);
    await expect(run(host.finishInstall())).rejects.toMatchObject({
      name: "HostNotReady",
      message: expect.stringContaining("another change is under way"),
    });
    rmSync(windows.locate("held"));
    await holding;
  });

  it("is ended at its deadline", async () => {
    await expect(run(host.hook("exec sleep 600", []), 1)).rejects.toThrow("it took over 1 seconds");
  });

  it("fails by a program's exit code, and says what that printed", async () => {
    await expect(run(host.hook("printf %s %WHY% >&2; exit 75", [["WHY", AWKWARD]]))).rejects.toMatchObject({
      name: "CommandFailed",
      message: `Could not work on win: ${AWKWARD}`,
    });
  });

  it("gives no variable to a cmdlet, whose input module logging would record", async () => {
    const { script, stdin } = host.hook("true", [["TOKEN", "marker-secret"]]);
    const traced = ps`
      Trace-Command -Name ParameterBinding -FilePath bindings -Expression { ${script as PowerShell} }`;
    await run({ script: traced, stdin });
    expect(windows.read("bindings")).toContain("cmd.exe");
    expect(windows.read("bindings")).not.toContain("marker-secret");
  });

  it("points the kubelet at another server, and changes nothing else of its config", async () => {
    const [path, config] = ["C:/var/lib/k0s/kubelet.conf", (url) => `clusters:\r\n  server: ${url}\r\n  name: é\r\n`];
    windows.write(path, config("https://10.0.0.1:6443"));
    const setup = { args: ["worker", "--data-dir=C:\\var\\lib\\k0s"], config: "", variables: [], installed: "{}" };
    await run(host.restart(setup, { swaps: false, server: "https://[::1]:6443/$0" }));
    expect(windows.read(path)).toBe(config("https://[::1]:6443/$0"));
  });

  it("waits out a stop that was under way, and leaves no restart to come on a host that is leaving", async () => {
    windows.beginStopping();
    await run(host.stop());
    expect(windows.service()).toMatchObject({ isRunning: false, isDisabled: true });
  });

  it("reads the end of k0s's newest log", async () => {
    windows.write("C:/var/lib/k0s/k0s_9700000000_9.log", "old");
    windows.write("C:/var/lib/k0s/k0s_9700000001_1.log", "1\n2\n3\né\n");
    expect((await run(host.logTail())).get("output")).toBe("2\n3\né");
  });
});

it("uses nothing in any script that Windows PowerShell 5.1 lacks", () => {
  const setup = { args: ["worker"], config: "", variables: [], installed: "{}" };
  const preflight = { args: setup.args, runsSysinfo: true, needsCgroupV2: true };
  const download = { url: "http://127.0.0.1:1/k0s.exe", digest: undefined, variables: [] };
  const jobs: Record<Exclude<keyof Host, "parseFacts">, Job[]> = {
    facts: [host.facts({ files: [aFile("a")] })],
    prepare: [host.prepare(undefined), host.prepare({ content: download, version: NEXT, stages: false })],
    adopt: [host.adopt("", "{}")],
    place: [undefined, upload(Buffer.from("")), { text: "" }].map((content) => host.place(aFile("a"), content)),
    hook: [host.hook("ver", [])],
    preflight: [host.preflight(preflight, { staged: true })],
    probe: [host.probe([{ address: "127.0.0.1", port: 1 }])],
    install: [host.install(setup, { token: "token", rejoins: true, preflight })],
    finishInstall: [host.finishInstall()],
    start: [host.start()],
    beginRestart: [host.beginRestart([])],
    restart: [host.restart(setup, { swaps: true, server: "https://a" })],
    finishRestart: [host.finishRestart()],
    logTail: [host.logTail()],
    beginRemoval: [host.beginRemoval()],
    stop: [host.stop()],
    wipe: [host.wipe({ keepsMark: false })],
    unmark: [host.unmark({ isWiped: false })],
  };
  const sources = Object.values(jobs).flatMap((list) =>
    list.map(({ script }) => `${inputFor(script as PowerShell, 1, "")}`.slice(8)),
  );
  const bootstrap = Buffer.from(POWERSHELL_LINE.split(" ").at(-1)!, "base64").toString("utf16le");
  const tooNew = "$a ? 1 : 2; a && b; $a ?? 1; Get-Content -AsByteStream; Remove-Service; $IsWindows";
  const checker = fileURLToPath(new URL("newer-than-5.1.ps1", import.meta.url));
  const input = JSON.stringify([...sources.map((source) => `${bootstrap}\n${source}`), tooNew]);
  const found = execFileSync(pwsh(), ["-NoProfile", "-File", checker], {
    input,
    env: { ...process.env, ...QUIET_PWSH },
  });
  expect(found.toString().trim().split("\n").sort()).toEqual(
    ["$a ? 1 : 2", "a && b", "a", "b", "$a ?? 1", "Get-Content -AsByteStream", "Remove-Service", "$IsWindows"].sort(),
  );
});
