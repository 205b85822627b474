import { execFile } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { TLSSocket } from "node:tls";
import { promisify } from "node:util";
import { describe, expect, it, type TestContext } from "vitest";
import { parse } from "yaml";
import { runCli } from "../support/cli.ts";
import { worldWith } from "../support/k0s.ts";
import { findProgram } from "../support/programs.ts";
import { aDoksCluster } from "../support/specs.ts";
import { createAuthority, type Identity, issueServer } from "../support/stand-in/certificates.ts";
import { startWorld, type World } from "../support/world.ts";
import { folderWith } from "./fixtures.ts";

const KUBECTL = findProgram(process.env.KUBECTL ?? "kubectl");
const DAY = 24 * 3600 * 1000;

/** Stands for a cluster's API, and answers with the token or the certificate that it was shown. */
async function startMirror({ onTestFinished }: TestContext, authority: Identity): Promise<string> {
  const tls = { ...issueServer(authority, ["127.0.0.1"]), ca: authority.cert, requestCert: true };
  const server = createServer({ ...tls, rejectUnauthorized: false }, ({ socket, headers }, response) => {
    const peer = socket as TLSSocket;
    response.end(peer.authorized ? peer.getPeerCertificate().fingerprint256 : headers.authorization);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Merges a cluster into a new kubeconfig, and gives a kubectl that is not told where the service is. */
async function kubectlFor(test: TestContext, { runtime }: World, ref: string) {
  const home = folderWith(test);
  const env = { PATH: process.env.PATH, HOME: home, KUBECONFIG: join(home, "config"), SLIPWAY_TOKEN: runtime.token };
  const merged = await runCli(["kubeconfig", ref, "--merge"], { env: { ...env, SLIPWAY_ENDPOINT: runtime.url } });
  expect(merged).toMatchObject({ code: 0 });
  return async (line: string) => (await promisify(execFile)(KUBECTL!, line.split(" "), { env })).stdout;
}

describe.skipIf(!KUBECTL)("the real kubectl", () => {
  it("outlives a token's renewal, and is told when the cluster is another", async (test) => {
    const world = await startWorld();
    const { api, digitalOcean } = world;
    let authority = createAuthority();
    const server = await startMirror(test, authority);
    digitalOcean.intercept = ({ path }, when) => {
      if (!path.endsWith("/credentials") || when !== "after") return undefined;
      const issued = digitalOcean.requests.at(-1)!.responseBody as object;
      return { status: 200, body: { ...issued, server, certificate_authority_data: btoa(authority.cert) } };
    };
    await api.apply(aDoksCluster());
    const kubectl = await kubectlFor(test, world, "staging");

    const shown = [await kubectl("get --raw /whoami")];
    await world.sweepAfter(4 * DAY);
    shown.push(await kubectl("get --raw /whoami"));
    expect(shown).toEqual(digitalOcean.mintedTokens().map((token) => `Bearer ${token}`));

    authority = createAuthority();
    await world.sweepAfter(4 * DAY);
    await expect(kubectl("get --raw /whoami")).rejects.toThrow("kubeconfig doks/staging --merge");
  });

  it("outlives a client certificate's renewal, at an address that its user has changed", async (test) => {
    const world = await worldWith(["controller"]);
    const pki = (name: string) => world.hosts[0]!.read(`/var/lib/k0s/pki/${name}`);
    const server = await startMirror(test, { cert: pki("ca.crt"), key: pki("ca.key") });
    const kubectl = await kubectlFor(test, world, "edge");
    await kubectl(`config set-cluster slipway-k0s-edge --server ${server}`);
    const stored = async () => {
      const { user } = parse(await world.api.kubeconfig("k0s/edge")).users[0];
      return new X509Certificate(atob(user["client-certificate-data"])).fingerprint256;
    };

    const first = await kubectl("get --raw /whoami");
    expect(first).toBe(await stored());
    await world.sweepAfter(200 * DAY);
    expect(await stored()).not.toBe(first);
    expect(await kubectl("get --raw /whoami")).toBe(await stored());
  });
});
