import { once } from "node:events";
import { createServer } from "node:net";
import { Writable } from "node:stream";
import ssh2, { type ParsedKey } from "ssh2";
import { describe, expect, it, onTestFinished } from "vitest";
import type { Ports } from "../../../../lambdas/engine/ports.ts";
import type { ObserveContext } from "../../../../lambdas/engine/provider.ts";
import { checkReferences } from "../../../../lambdas/engine/requests/validate.ts";
import { loginOf } from "../../../../lambdas/vendors/ssh/login.ts";
import { Remote } from "../../../../lambdas/vendors/ssh/remote.ts";
import { section, sh } from "../../../../lambdas/vendors/ssh/script.ts";
import type { Resource } from "../../../../schemas/kinds/resource.ts";
import { folderWith } from "../../../cli/fixtures.ts";
import { runCli } from "../../../support/cli.ts";
import { MINUTE } from "../../../support/clock.ts";
import { generateKeyPair } from "../../../support/hosts/keys.ts";
import { LOOPBACK, SshServer } from "../../../support/hosts/ssh-server.ts";
import { aK0sCluster } from "../../../support/specs.ts";
import { startWorld, type World } from "../../../support/world.ts";

async function startBastion(publicKey: string) {
  const server = new SshServer(publicKey, async () => "drop");
  await server.open();
  onTestFinished(() => server.close());
  return server;
}

const at = ({ port }: { port: number }, rest: object) => ({ address: LOOPBACK, port, ...rest });

const cliOf =
  ({ runtime }: World, env: object = {}, cwd?: string) =>
  (args: string, document?: object) =>
    runCli(args.split(" "), {
      cwd,
      stdin: JSON.stringify(document),
      env: { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token, ...env },
    });

function encryptedKeyPair(passphrase: string) {
  const pair = ssh2.utils.generateKeyPairSync("ecdsa", { bits: 256, passphrase, cipher: "aes256-ctr", rounds: 1 });
  return { privateKey: pair.private, publicKey: pair.public };
}

describe("bastions", () => {
  it("nest, are shared, and have pinned keys that only one command replaces", async () => {
    const world = await startWorld({ hosts: 2 });
    const { api, fleet } = world;
    const [outerKey, innerKey] = [generateKeyPair(), encryptedKeyPair("open sesame")];
    const [outer, inner] = [await startBastion(outerKey.publicKey), await startBastion(innerKey.publicKey)];
    const through = (passphrase: string) => {
      const bastion = at(inner, {
        key: innerKey.privateKey,
        passphrase,
        bastion: at(outer, { key: outerKey.privateKey }),
      });
      return aK0sCluster(
        fleet,
        ["controller", "worker"].map((role) => ({ role, ssh: { bastion } })),
      );
    };

    expect((await api.preview(through("open sesame"))).state).toBe("Succeeded");
    expect([outer.logins, inner.logins]).toEqual([1, 1]);
    expect((await api.preview(through("a wrong one"))).failure).toMatchObject({ code: "KeyUnusable" });
    expect((await api.apply(through("open sesame"))).state).toBe("Succeeded");
    expect(world.everythingButSecrets()).not.toContain("open sesame");

    const [host, original] = [`${LOOPBACK}:${outer.port}`, outer.hostKey];
    outer.changeHostKey();
    expect((await api.preview(through("open sesame"))).failure).toMatchObject({ code: "HostKeyChanged", host });
    const cli = cliOf(world);
    expect((await cli(`host-key accept edge ${host} --fingerprint SHA256:other`)).code).toBe(1);
    const accepted = await cli(`host-key accept edge ${host} --yes`);
    expect(accepted.stdout).toMatch(/pinned: ssh-ed25519 SHA256:\S+\n {2}now: +ssh-ed25519 SHA256:\S+\n.*Accepted/s);
    expect((await api.reconcile("k0s/edge")).state).toBe("Succeeded");

    outer.hostKey = original;
    expect((await api.preview(through("open sesame"))).failure).toMatchObject({ code: "HostKeyChanged", host });
  });

  it("are not flooded by a sweep of their clusters, which reads the service's key once", async () => {
    const world = await startWorld({ hosts: 5 });
    const { api, fleet, storage } = world;
    const gate = await startBastion((await api.ok("POST", "/v1/ssh-key")).publicKey);
    for (const [index, host] of fleet.hosts.entries()) {
      const outline = { role: "single", ssh: { bastion: at(gate, { serviceKey: true }) } };
      await api.apply(aK0sCluster({ ...fleet, hosts: [host] }, [outline], {}, { name: `edge-${index}` }));
    }
    const reads: string[] = [];
    const get = (name: string) => storage.vault.get(name).finally(() => reads.push(name));
    await world.restart({ ...storage, vault: { ...storage.vault, get } });
    gate.maxStartups = 2;
    await fleet.hosts[1]!.stop();

    await world.sweepAfter(MINUTE);
    const phases = (await api.list()).map(({ status }) => status.phase);
    expect(phases).toEqual(["Ready", "Degraded", "Ready", "Ready", "Ready"]);
    expect(reads.filter((name) => name.startsWith("ssh-keys/"))).toHaveLength(1);

    // One timeout must do for all that are in line.
    gate.unanswered = [];
    await world.sweepAfter(MINUTE);
    expect((await api.list()).map(({ status }) => status.phase)).toEqual(Array(5).fill("Degraded"));
    expect(gate.unanswered).toHaveLength(2);
  });
});

it("resolves openSSH by the SSH config, in the CLI alone", async (test) => {
  const world = await startWorld({ hosts: 1 });
  const jumpKey = generateKeyPair();
  const jump = await startBastion(jumpKey.publicKey);
  const home = folderWith(test, {
    ".ssh/config": "Include conf.d/*\nHost 127.0.0.1\n ProxyCommand false\nHost *\n User root\n",
    ".ssh/conf.d/lab": `Host node\n hostname ${LOOPBACK}\n Port ${world.hosts[0]!.port}\n IdentityFile ~/missing
      IdentityFile %d/%n.key\n ProxyJump deploy@gate:${jump.port}\nHost gate\n HostName ${LOOPBACK}\n IdentityFile ~/gate`,
    "node.key": world.fleet.privateKey,
    gate: jumpKey.privateKey,
  });
  const cli = cliOf(world, { HOME: home });
  const cluster = (openSSH: object) => aK0sCluster(world.fleet, [], { hosts: [{ role: "single", openSSH }] });

  expect(await cli("plan -f -", cluster({ address: "node" }))).toMatchObject({ code: 0 });
  expect(jump.logins).toBe(1);
  expect((await cli("plan -f -", cluster({ address: LOOPBACK, port: 1 }))).stderr).toContain("has ProxyCommand set");
  const refused = await world.api.request("PUT", "/v1/resources/k0s/edge", cluster({ address: LOOPBACK, port: 1 }));
  expect(refused.body.problems).toMatchObject([{ field: "spec.hosts[0].openSSH" }]);
});

it("uses the service's key only where it was applied, and retires it only when the next one works", async () => {
  const world = await startWorld({ hosts: 1 });
  const { api, fleet } = world;
  const cli = cliOf(world);
  const first = (await cli("ssh-key")).stdout.trim();
  const [gate, stranger] = [await startBastion(first), await startBastion(first)];
  const through = (server: SshServer) =>
    aK0sCluster(fleet, [{ role: "single", ssh: { bastion: at(server, { serviceKey: true }) } }]);
  const preview = (server: SshServer) => api.request("POST", "/v1/previews/k0s/edge", through(server));

  // The host itself does not know the service's key, so this gets as far as that.
  const fromFile = aK0sCluster(fleet, [{ role: "single", ssh: { bastion: at(gate, { keyPath: "/missing" }) } }]);
  const { stderr } = await cli("apply --service-key -f -", fromFile);
  expect(stderr).toContain(`${LOOPBACK}:${fleet.hosts[0]!.port} rejected the SSH key`);

  expect((await preview(gate)).status).toBe(422);
  expect((await api.apply(through(gate))).state).toBe("Succeeded");
  expect([(await preview(gate)).status, (await preview(stranger)).status]).toEqual([202, 422]);

  expect(await cli("ssh-key rotate")).toMatchObject({ code: 1, stderr: expect.stringContaining("The old key stays") });
  const ordinary = await api.preview(through(gate));
  expect(ordinary.state).toBe("Succeeded");
  expect((await api.request("POST", "/v1/ssh-key/retirement", { trials: [ordinary.id] })).status).toBe(409);

  const { nextPublicKey } = await api.ok("POST", "/v1/ssh-key");
  gate.authorize(first, nextPublicKey);
  expect(await cli("ssh-key rotate")).toMatchObject({ code: 0 });
  expect(await api.ok("POST", "/v1/ssh-key")).toEqual({ publicKey: nextPublicKey });
  expect(await world.storage.vault.list("ssh-keys/")).toHaveLength(1);
  expect(world.everythingButSecrets()).not.toContain("PRIVATE KEY");
  gate.authorize(first);
  expect((await api.preview(through(gate))).failure).toMatchObject({ code: "KeyRejected" });
});

describe("the embedded service's own machine", () => {
  it("lends its SSH agent", async (test) => {
    const env = { SSH_AUTH_SOCK: `${folderWith(test)}/agent` };
    const world = await startWorld({ hosts: 1, env });
    const key = ssh2.utils.parseKey(world.fleet.privateKey) as ParsedKey;
    const agent = createServer((socket) => {
      const protocol = new ssh2.AgentProtocol(false);
      protocol.on("identities", (request) => protocol.getIdentitiesReply(request, [key]));
      protocol.on("sign", (request, _key, data) => protocol.signReply(request, key.sign(data)));
      socket.pipe(protocol).pipe(socket);
    });
    await once(agent.listen(env.SSH_AUTH_SOCK), "listening");
    onTestFinished(() => void agent.close());

    const cluster = aK0sCluster(world.fleet, [{ role: "single", ssh: { key: undefined } }]);
    expect(await cliOf(world, env)("plan -f -", cluster)).toMatchObject({ code: 0 });
  });

  // Neither of these goes through a service, which would run its own scripts on this machine.
  it("runs a localhost host's script, and streams what follows the marker", async () => {
    const context = { ssh: { machine: { searchPath: process.env.PATH } } } as ObserveContext;
    const chunks: Buffer[] = [];
    const stdout = new Writable({
      write: (chunk, _encoding, done) => void setImmediate(done, null, chunks.push(chunk)),
    });
    const stdin = `\0\n@@slipway stream\n${"x".repeat(300_000)}`;
    const sections = await new Remote(context).run(
      { id: "localhost", ssh: loginOf({ localhost: true }, undefined) },
      { purpose: "echo", script: sh`echo hello; ${section("stream")}; cat`, stdin, stdout, asLogin: true },
    );
    expect(sections.get("output")).toBe("hello");
    expect(Buffer.concat(chunks).toString()).toBe(stdin);
  });

  it("is refused by a deployed service", async () => {
    const resource = {
      kind: "K0sCluster",
      spec: { hosts: [{ role: "single", localhost: true }], k0s: {} },
    } as Resource;
    await expect(checkReferences({ mode: "aws" } as Ports, resource, { preview: true })).rejects.toMatchObject({
      problems: [{ field: "spec.hosts[0].localhost" }],
    });
  });
});
