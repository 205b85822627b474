import { symlinkSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { summariesOf } from "../support/api.ts";
import { NEXT, REF } from "../support/k0s.ts";
import { startWinRm } from "../support/winrm/server.ts";
import { createWorld } from "../support/world.ts";
import { AWKWARD, BINARY, NOTES, succeeded, withWindows } from "./support.ts";

const SECRET = `marker-secret ${AWKWARD}`;
const ODD_FILE = "C:\\odd [1] ‘x’ $(y)\\it's.txt";
const SECRET_FILE = "C:/etc/k0s/containerd.d/login.toml";
const DATA = String.raw`C:\k0s data`;

const noting = (name: string) => ({ before: [`echo ${name}.before >>hooks`], after: [`echo ${name}.after >>hooks`] });
const FIELDS = {
  privateInterface: "Ethernet 2",
  installFlags: [`--data-dir="${DATA}"`, `--profile="${AWKWARD.replace(/["\\$`]/g, "\\$&")}"`],
  environment: { ODD: AWKWARD, TOKEN: { secretRef: "login" } },
  files: [
    { data: `${AWKWARD}\r\n`, dst: ODD_FILE },
    { data: { secretRef: "login" }, dst: SECRET_FILE },
  ],
  hooks: {
    install: { before: ["echo noise >&2; printf %s %TOKEN% >seen"] },
    upgrade: noting("upgrade"),
    reset: noting("reset"),
  },
};

function lifeOver(way: string) {
  let world: Awaited<ReturnType<typeof withWindows>>;
  let worker: object;
  const nodeOf = () => world.nodes().find(({ name }) => name === world.windows.nodeName);

  beforeAll(async () => {
    world = await withWindows(await createWorld({ hosts: 1 }));
    await world.api.ok("PUT", "/v1/secrets/login", { value: SECRET });
    const listener = way === "WinRM" ? await startWinRm({ run: (line) => world.windows.launch(line) }) : undefined;
    // Over SSH it is not said to be Windows.
    worker = listener ? { ...FIELDS, winRM: listener.winRM } : FIELDS;
    return async () => {
      await listener?.close();
      await world.stop();
    };
  });

  it("joins under its computer's name, and every value arrives as text", async () => {
    const { windows } = world;
    await world.converge(worker);
    expect(nodeOf()).toMatchObject({ ready: true, version: "v1.34.3+k0s" });
    expect(windows.service()).toMatchObject({
      args: [
        `--data-dir=${DATA}`,
        `--kubelet-extra-args=--node-ip=${windows.privateAddress} --hostname-override=${windows.nodeName}`,
        `--profile=${AWKWARD}`,
        String.raw`--token-file=C:\etc\k0s\k0stoken`,
      ],
      environment: [`ODD=${AWKWARD}`, `TOKEN=${SECRET}`],
    });
    expect([ODD_FILE, SECRET_FILE, "seen"].map(windows.read)).toEqual([`${AWKWARD}\r\n`, SECRET, SECRET]);
    expect(windows.exists("hacked")).toBe(false);
  });

  it("has its secrets only where administrators alone can read them", () => {
    const { windows } = world;
    const token = String.raw`C:\etc\k0s\k0stoken`;
    expect([SECRET_FILE, token, NOTES, BINARY, ODD_FILE].map(windows.isPrivate)).toEqual([
      true,
      true,
      true,
      true,
      false,
    ]);
    expect(windows.service()!.isPrivate).toBe(true);
    expect(windows.isPrivate(`${DATA}\\kubelet\\pki`)).toBe(true);
    const visible = [...windows.commands, ...windows.scripts, world.everythingButSecrets()].join();
    for (const secret of ["marker-secret", "marker-winrm", windows.read(token)]) expect(visible).not.toContain(secret);
  });

  it("is read in one command, and left alone, by a second apply", async () => {
    const { windows } = world;
    const [before, commands] = [windows.snapshot(), windows.commands.length];
    expect(summariesOf(await world.converge(worker))).toEqual([]);
    expect([windows.snapshot(), windows.commands.length - commands]).toEqual([before, 1]);
  });

  it("has a stopped service and a changed file repaired unattended", async () => {
    const { windows } = world;
    windows.write(ODD_FILE, "changed");
    await windows.run(`Stop-Service k0sworker; Set-Acl -LiteralPath '${SECRET_FILE}' -AclObject @{ Sddl = 'D:' }`);
    expect([nodeOf()!.ready, windows.isPrivate(SECRET_FILE)]).toEqual([false, false]);
    await world.sweep();
    expect([nodeOf()!.ready, windows.isPrivate(SECRET_FILE), windows.read(ODD_FILE)]).toEqual([
      true,
      true,
      `${AWKWARD}\r\n`,
    ]);
    expect((await world.api.status(REF)).phase).toBe("Ready");
  });

  it("is drained and upgraded, which also undoes an edit of its service", async () => {
    const { windows } = world;
    const { environment } = windows.service()!;
    await windows.run("[IO.File]::WriteAllText($standIn.service + '/Environment', 'A=b')");
    const { plan } = await world.converge(worker, NEXT);
    expect(JSON.stringify(plan)).toContain("the k0sworker service, which was edited");
    expect(world.fleet.clusters()[0]!.events.join()).toContain(`drain ${windows.nodeName}`);
    expect(nodeOf()).toMatchObject({ ready: true, unschedulable: false, version: "v1.35.1+k0s" });
    expect([windows.service()!.environment, windows.read("hooks")]).toEqual([
      environment,
      "upgrade.before\nupgrade.after\n",
    ]);
  });

  it("is removed and wiped, without a volume being emptied", async () => {
    const { windows } = world;
    windows.write("C:/disk/database", "precious");
    windows.write(`${DATA}/kubelet/pods/a/volumes/other`, "");
    symlinkSync(windows.locate("C:/disk"), windows.locate(`${DATA}/kubelet/pods/a/volumes/data`));
    await succeeded(world.api.approve(await world.api.apply(world.cluster(undefined, NEXT))));
    expect([nodeOf(), windows.service(), windows.snapshot().events.at(-1)]).toEqual([
      undefined,
      undefined,
      "k0s reset",
    ]);
    expect([BINARY, DATA, NOTES, "C:/etc/k0s/k0stoken"].filter(windows.exists)).toEqual([]);
    expect([windows.read("C:/disk/database"), windows.read("hooks")]).toEqual([
      "precious",
      expect.stringMatching(/reset.before\nreset.after\n$/),
    ]);
  });
}

describe.concurrent.each(["SSH", "WinRM"])("a Windows worker over %s,", (way) => {
  describe("in turn,", { concurrent: false }, () => lifeOver(way));
});
