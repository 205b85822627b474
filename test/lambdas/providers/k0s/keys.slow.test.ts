import { generateKeyPairSync, type KeyObject } from "node:crypto";
import ssh2, { type ParsedKey } from "ssh2";
import { expect, it } from "vitest";
import { folderWith } from "../../../cli/fixtures.ts";
import { runCli } from "../../../support/cli.ts";
import { aK0sCluster } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";
import { sshdOn } from "./sshd.ts";

const pkcs8 = (key: KeyObject, passphrase?: string) =>
  key.export({ type: "pkcs8", format: "pem", ...(passphrase && { cipher: "aes-256-cbc", passphrase }) }).toString();

function authorizedLine(key: KeyObject): string {
  if (key.asymmetricKeyType === "ed25519") {
    const point = Buffer.from(key.export({ format: "jwk" }).x!, "base64url");
    return `ssh-ed25519 ${Buffer.concat([Buffer.from("\0\0\0\x0bssh-ed25519\0\0\0\x20"), point]).toString("base64")}`;
  }
  const type = key.asymmetricKeyType === "rsa" ? "pkcs1" : "sec1";
  const parsed = ssh2.utils.parseKey(key.export({ type, format: "pem" })) as ParsedKey;
  return `${parsed.type} ${parsed.getPublicSSH().toString("base64")}`;
}

async function hostThatTakes(key: KeyObject) {
  const world = await startWorld({ hosts: 1 });
  const { server } = await sshdOn(world.hosts[0]!);
  server.authorize(authorizedLine(key));
  const cluster = (ssh: object) => aK0sCluster(world.fleet, [{ role: "single", ssh: { port: server.port, ...ssh } }]);
  return { ...world, cluster };
}

it.for([
  ["RSA", () => generateKeyPairSync("rsa", { modulusLength: 2048 })],
  ["P-256", () => generateKeyPairSync("ec", { namedCurve: "P-256" })],
  ["P-521", () => generateKeyPairSync("ec", { namedCurve: "P-521" })],
  ["Ed25519", () => generateKeyPairSync("ed25519")],
] as const)("logs in with a PKCS#8 key of %s, encrypted or not", async ([, generate]) => {
  const { privateKey } = generate();
  const { api, cluster } = await hostThatTakes(privateKey);
  for (const passphrase of [undefined, "open sesame"]) {
    const preview = await api.preview(cluster({ key: pkcs8(privateKey, passphrase), passphrase }));
    expect(preview.state, preview.message).toBe("Succeeded");
  }
});

it("says why a PKCS#8 key cannot be used", async () => {
  const { privateKey } = generateKeyPairSync("ed25519");
  const { api, cluster } = await hostThatTakes(privateKey);
  for (const [ssh, reason] of [
    [{ key: pkcs8(privateKey, "open sesame") }, "passphrase is missing or wrong"],
    [{ key: pkcs8(privateKey, "open sesame"), passphrase: "another one" }, "passphrase is missing or wrong"],
    [{ key: pkcs8(generateKeyPairSync("ed448").privateKey) }, "its type is ed448"],
  ] as const) {
    const { failure } = await api.preview(cluster(ssh));
    expect(failure).toMatchObject({ code: "KeyUnusable", message: expect.stringContaining(reason) });
  }
});

it("takes a PKCS#8 key from a file", async (test) => {
  const { privateKey } = generateKeyPairSync("ed25519");
  const { runtime, cluster } = await hostThatTakes(privateKey);
  const cwd = folderWith(test, { "key.pem": pkcs8(privateKey, "open sesame").replaceAll("\n", "\r\n") });
  const stdin = JSON.stringify(cluster({ key: undefined, keyPath: "key.pem", passphrase: "open sesame" }));
  const env = { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token };
  expect(await runCli(["plan", "-f", "-"], { cwd, stdin, env })).toMatchObject({ code: 0 });
});
