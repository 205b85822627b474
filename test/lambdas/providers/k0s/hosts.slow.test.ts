import { describe, expect, it } from "vitest";
import { changesOf, summariesOf } from "../../../support/api.ts";
import { at, CURRENT, clusterOn, k0sIn, NEXT, REF, worldWith } from "../../../support/k0s.ts";
import { startWorld } from "../../../support/world.ts";

const ODD = `it's "odd" $(touch ran) \`touch ran\` 100%`;
const single = (fields: object) => [{ role: "single", ...fields }];

describe("files", () => {
  it("arrive from every source, as text, and are put back unattended with no restart", async () => {
    const world = k0sIn(await startWorld({ hosts: 1 }));
    const host = world.hosts[0]!;
    await world.api.ok("PUT", "/v1/secrets/login", { value: "marker-login" });
    const url = world.releases.put("/amd64/bundle.tar", "downloaded");
    const files = [
      { data: ODD, dst: `/opt/${ODD}/note`, perm: "0640", user: "deploy", group: "daemon" },
      { data: { secretRef: "login" }, dstDir: "/etc/registry", name: "login" },
      { src: await world.api.upload(Buffer.from("uploaded")), dst: "/opt/upload" },
      { src: url.replace("amd64", "%p"), dstDir: "/opt" },
    ];
    const paths = [`/opt/${ODD}/note`, "/etc/registry/login", "/opt/upload", "/opt/bundle.tar"];
    const contents = [ODD, "marker-login", "uploaded", "downloaded"];
    await world.converge(single({ files }));
    expect(paths.map((path) => host.read(path))).toEqual(contents);
    expect((await host.run("stat -c '%a %U %G' /opt/*/note /etc/registry/login")).stdout).toBe(
      "640 deploy daemon\n600 root root\n",
    );
    expect([
      host.exists("/root/ran"),
      (host.commands.join() + world.everythingButSecrets()).includes("marker-login"),
    ]).toEqual([false, false]);
    expect(summariesOf(await world.converge(single({ files })))).toEqual([]);

    world.news();
    await host.run("rm /opt/upload; echo edited >/opt/bundle.tar; chmod 666 /etc/registry/login");
    await world.sweep();
    expect([paths.map((path) => host.read(path)), world.news(), (await world.api.status(REF)).phase]).toEqual([
      contents,
      [],
      "Ready",
    ]);
  });

  it("restart their host when the spec changes them", async () => {
    const holding = (data: string) => single({ files: [{ data, dst: "/etc/k0s/containerd.d/mirror.toml" }] });
    const world = await worldWith(holding("one"));
    await world.converge(holding("two"));
    expect([world.hosts[0]!.read("/etc/k0s/containerd.d/mirror.toml"), world.news().length]).toEqual(["two", 2]);
  });
});

describe("hooks", () => {
  const noting = (...names: string[]) =>
    Object.fromEntries(names.map((name) => [name, [`echo "$STAGE ${name}" >>/tmp/log; id -u >/tmp/uid`]]));
  const around = (name: string) => ({
    before: noting(`${name}.before`)[`${name}.before`],
    after: noting(`${name}.after`)[`${name}.after`],
  });
  const hooks = {
    connect: { after: around("connect").after },
    ...Object.fromEntries(["apply", "install", "upgrade", "reset"].map((name) => [name, around(name)])),
  };

  it("run around changes alone, as the user who logs in", async () => {
    const roles = single({ hooks, environment: { STAGE: "x" }, ssh: { user: "deploy" } });
    const world = k0sIn(await startWorld({ hosts: 1 }));
    const log = async () =>
      (await world.hosts[0]!.run("cat /tmp/log; : >/tmp/log")).stdout.replace(/^x? /gm, "").split("\n").filter(Boolean);
    await world.api.preview(clusterOn(world, roles));
    await world.converge(roles);
    expect(world.hosts[0]!.read("/tmp/log")).toMatch(/^x connect/);
    expect(Number(world.hosts[0]!.read("/tmp/uid"))).toBeGreaterThan(0);
    expect(await log()).toEqual(["connect.after", "apply.before", "install.before", "install.after", "apply.after"]);
    await world.converge(roles);
    await world.sweep();
    await world.converge(roles, at(NEXT));
    expect(await log()).toEqual(["connect.after", "apply.before", "upgrade.before", "upgrade.after", "apply.after"]);
    await world.api.delete(REF);
    expect(await log()).toEqual(["reset.before", "reset.after"]);
  });

  it("fail the change in their own words, and are still owed afterwards", async () => {
    const roles = single({ hooks: { apply: { after: ["cat /tmp/ready && : >/tmp/done"] } } });
    const world = k0sIn(await startWorld({ hosts: 1 }));
    expect((await world.apply(roles)).failure!.message).toMatch(/apply.after hook 1.*No such file/);
    world.hosts[0]!.write("/tmp/ready", "");
    await world.api.reconcile(REF);
    expect([world.hosts[0]!.exists("/tmp/done"), (await world.api.status(REF)).phase]).toEqual([true, "Ready"]);
  });
});

it.each([
  ["systemd", "sudo"],
  ["openrc", "doas"],
])("takes a host with %s and %s through its life, with its variables as text", async (init, elevation) => {
  const roles = single({ environment: { ODD, PROXY: { secretRef: "proxy" } }, ssh: { user: "deploy" } });
  const world = k0sIn(await startWorld({ hosts: 1, fleet: { hosts: [{ init, elevation }] } }));
  const variables = () => world.hosts[0]!.serviceEnvironment("k0scontroller");
  await world.api.ok("PUT", "/v1/secrets/proxy", { value: "first-proxy" });
  await world.converge(roles);
  expect(variables()).toMatchObject({ ODD, PROXY: "first-proxy" });
  await world.api.ok("PUT", "/v1/secrets/proxy", { value: "second-proxy" });
  expect(changesOf(await world.converge(roles))).toEqual([{ field: "the value of a secret" }]);
  expect(variables()).toMatchObject({ PROXY: "second-proxy" });
  expect(await world.api.delete(REF)).toMatchObject({ state: "Succeeded" });
  expect([world.fleet.clusters(), world.hosts[0]!.exists("/root/ran")]).toEqual([[], false]);
});

it("uses a host's own k0s, follows it to a new version, and leaves it there", async () => {
  const world = k0sIn(await startWorld({ hosts: 1 }));
  const host = world.hosts[0]!;
  const installPackage = async (version: string) => {
    const reply = await fetch(
      `${world.releases.url}/${encodeURIComponent(version)}/k0s-${encodeURIComponent(version)}-amd64`,
    );
    host.write("/usr/local/bin/k0s", Buffer.from(await reply.arrayBuffer()), 0o755);
  };
  const roles = single({ useExistingK0s: true });
  await installPackage(CURRENT);
  await world.converge(roles, { k0s: {} });
  await installPackage(NEXT);
  expect(changesOf(await world.converge(roles, { k0s: {} }))).toEqual([{ field: "k0s", from: CURRENT, to: NEXT }]);
  await world.api.delete(REF);
  expect(host.exists("/usr/local/bin/k0s")).toBe(true);
});

it("applies manifests once, and keeps those that are text secret", async () => {
  const manifests = [
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "web" } },
    "apiVersion: v1\nkind: Secret\nmetadata: { name: db }\nstringData: { a: marker-value }",
  ];
  const world = await worldWith(["single"], { manifests });
  await world.converge(["single"], { manifests });
  expect(world.cluster().applied).toEqual([
    expect.stringContaining("Namespace"),
    expect.stringContaining(btoa("marker-value")),
  ]);
  expect(world.hosts[0]!.commands.join() + world.everythingButSecrets()).not.toMatch(
    new RegExp(`marker-value|${btoa("marker-value")}`),
  );
});
