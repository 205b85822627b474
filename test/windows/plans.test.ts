import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { folderWith } from "../cli/fixtures.ts";
import { summariesOf } from "../support/api.ts";
import { runCli } from "../support/cli.ts";
import { exampleText } from "../support/examples.ts";
import { standInBinary } from "../support/hosts/index.ts";
import { CURRENT, OLDER, REF } from "../support/k0s.ts";
import { createWorld, startWorld } from "../support/world.ts";
import { BINARY, NOTES, succeeded, withWindows } from "./support.ts";

describe("the plan refuses, with a remedy,", () => {
  let world: Awaited<ReturnType<typeof withWindows>>;
  beforeAll(async () => {
    world = await withWindows(await createWorld({ hosts: 1 }));
    return world.stop;
  });

  async function remediesFor(...args: Parameters<typeof world.cluster>) {
    const before = world.windows.snapshot();
    const { failure } = await world.api.apply(world.cluster(...args));
    expect(world.windows.snapshot()).toEqual(before);
    return (failure!.problems ?? [failure!]).map(({ remedy }) => remedy);
  }
  const containing = (...texts: string[]) => texts.map((text) => expect.stringContaining(text));

  it("a host that turns out to be Windows, as a controller and with Linux's fields", async () => {
    const files = [{ data: "x", dst: "C:/x", user: "daemon" }];
    expect(await remediesFor({ role: "controller", dataDir: "/data/k0s", files })).toEqual(
      containing("Use Linux for controllers", "Start it with a drive", "icacls"),
    );
  });

  it("another architecture, no Containers feature, an old k0s and kube-router", async () => {
    world.windows.options = { architecture: "ARM64", containers: "EnablePending" };
    expect(await remediesFor({ os: "windows" }, OLDER, {})).toEqual(
      containing("an amd64 host", "Install-WindowsFeature -Name Containers", "v1.34 or newer", "calico or custom"),
    );
    world.windows.options = {};
  });

  it("the settings of Calico and of load balancing that Windows lacks", async () => {
    const network = { provider: "calico", calico: { mode: "bird" }, nodeLocalLoadBalancing: { enabled: true } };
    expect(await remediesFor({ os: "windows" }, CURRENT, network)).toEqual(containing("vxlan", "Traefik"));
  });

  it("a user who is not an administrator", async () => {
    expect(await remediesFor({ ssh: { ...world.ssh, user: "deploy" } })).toEqual(containing("Administrators"));
  });

  it("a Linux host that is called Windows, or has a Windows path", async () => {
    const edited = (fields: object) => {
      const document = world.cluster({ os: "windows" });
      const [linux, windows] = document.spec.hosts;
      const hosts = [
        { ...windows, os: undefined, role: "controller" },
        { ...linux, role: "worker", ...fields },
      ];
      return world.api.preview({ ...document, spec: { ...document.spec, hosts } });
    };
    expect((await edited({ os: "windows" })).failure).toMatchObject({ code: "NoPowerShell" });
    expect((await edited({ dataDir: "C:/k0s" })).failure!.problems).toContainEqual(
      expect.objectContaining({
        field: "spec.hosts[1].dataDir",
        message: expect.stringContaining("the host is Linux"),
      }),
    );
  });
});

it("takes the example to Ready, and wipes it with k0s 1.34, where sshd's shell is PowerShell", async (test) => {
  const world = await withWindows(await startWorld({ hosts: 1 }), { shell: "powershell" });
  const { windows, hosts, runtime } = world;
  const ports = [hosts[0]!.port, windows.port];
  const file = join(folderWith(test), "cluster.yaml");
  const moved = exampleText("k0s-windows.yaml")
    .replace(/^( +)address: .*/gm, (_line, indent) => `${indent}address: 127.0.0.1\n${indent}port: ${ports.shift()}`)
    .replace(/user: \w+/g, "user: root");
  writeFileSync(file, moved);
  await world.api.ok("PUT", "/v1/secrets/studio-ssh", { value: world.fleet.privateKey });
  const env = { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token };
  expect(await runCli(["apply", "-f", file, "--yes"], { env })).toMatchObject({ code: 0 });
  expect((await world.api.status("k0s/studio")).phase).toBe("Ready");

  windows.write("C:/etc/cni/net.d/calico-kubeconfig", "a token");
  await succeeded(world.api.delete("k0s/studio"));
  expect([windows.service(), windows.snapshot().events]).toEqual([undefined, ["start"]]);
  expect([BINARY, NOTES, "C:/var/lib/k0s", "C:/etc/cni/net.d/calico-kubeconfig"].filter(windows.exists)).toEqual([]);
});

it("adopts a worker that k0sctl set up without restarting it, and can let it go again", async () => {
  const world = await withWindows(await startWorld({ hosts: 1 }));
  const { windows } = world;
  await world.fleet.installByHand(["controller+worker"], { config: { spec: { network: { provider: "calico" } } } });
  windows.write("C:/etc/k0s/k0stoken", (await world.hosts[0]!.run("k0s token create --role=worker")).stdout);
  windows.write(BINARY, standInBinary(CURRENT, "windows"), 0o755);
  const flags = String.raw`'--data-dir=C:\var\lib\k0s' '--token-file=C:\etc\k0s\k0stoken' '--profile=a "b"'`;
  await windows.run(`& '${BINARY}' install worker ${flags}; & C:/Windows/System32/sc.exe start k0sworker`);
  const worker = { os: "windows", installFlags: [`--profile='a "b"'`] };
  const adopt = (fields: object) => world.api.apply(world.cluster(fields), "?claim=adopt");

  expect((await adopt(worker)).failure!.remedy).toBe("Set its hostname to the name of its node.");
  const named = { ...worker, hostname: "ip-10-0-9-1.ec2.internal" };
  await succeeded(adopt(named));
  expect(summariesOf(await world.converge(named))).toEqual([
    "Repair its drift, which has only been reported since adoption",
  ]);
  expect(windows.snapshot().events).toEqual(["start"]);

  await succeeded(world.api.requestDeletion(REF, "?orphan=true"));
  expect([windows.exists(NOTES), windows.service()!.isRunning]).toEqual([false, true]);
});

it("is not installed with a flag that k0s lacks, nor joined behind a blocked port", async () => {
  const world = await withWindows(await startWorld({ hosts: 1 }));
  const failureOf = async (fields: object) =>
    (await world.api.apply(world.cluster({ os: "windows", ...fields }))).failure;
  expect(await failureOf({ installFlags: ["--debgu"] })).toMatchObject({
    code: "PreflightFailed",
    message: expect.stringMatching(/there: Error: unknown flag: --debgu$/),
  });
  expect(await failureOf({ files: [{ dst: "C:/firewall", data: "10.0.0.11 8132\n" }] })).toMatchObject({
    code: "PortBlocked",
    message: expect.stringContaining("10.0.0.11 on port 8132"),
  });
  expect(world.nodes().map(({ name }) => name)).toEqual(["host-1"]);
});
