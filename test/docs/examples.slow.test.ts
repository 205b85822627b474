import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, type TestContext } from "vitest";
import { hopsOf } from "../../schemas/kinds/k0s/connection.ts";
import { KIND_NAMES } from "../../schemas/kinds/registry.ts";
import { folderWith } from "../cli/fixtures.ts";
import { runCli } from "../support/cli.ts";
import { EXAMPLE_FILES, EXAMPLES, switchedOn } from "../support/examples.ts";
import { createWorld } from "../support/world.ts";
import { startSandbox } from "./sandbox.ts";

/** It names a real chart repository, so it is only validated. */
const WITH_CHARTS = "k0s-hetzner-cloud/";

/** A file at the top is an example by itself, and the files of a folder are one together. The fleets are in test/fleet. */
const EVERY_EXAMPLE = [
  ...new Set(
    EXAMPLE_FILES.filter((path) => !path.startsWith("fleet/") && !path.startsWith(WITH_CHARTS)).map((path) =>
      dirname(path) === "." ? path : dirname(path).replace("/manifests", ""),
    ),
  ),
];

/** Fits every type of Control Plane secret. */
const ANY_SECRET = '{"type":"service_account"}';

async function slipway(args: string[], options: Parameters<typeof runCli>[1] = {}) {
  const { code, stdout, stderr } = await runCli(args, options);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

async function resourcesIn(path: string) {
  const { code, stdout, stderr } = await runCli(["validate", "-f", path, "-o", "json"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return JSON.parse(stdout);
}

/** Starts a test host for each address in the files, and rewrites them to name only those. */
async function startHostsFor(test: TestContext, files: string[], count: number) {
  const { hosts, fleet, runtime, stop } = await createWorld({ hosts: count });
  test.onTestFinished(stop);
  const ports = hosts.map(({ port }) => port);
  for (const file of files) {
    const moved = readFileSync(file, "utf8")
      .replace(/^( +)address: .*/gm, (_line, indent) => `${indent}address: 127.0.0.1\n${indent}port: ${ports.shift()}`)
      .replaceAll("user: ubuntu", "user: deploy");
    writeFileSync(file, moved);
  }
  const HOME = folderWith(test, { ".ssh/id_ed25519": fleet.privateKey });
  return { env: { HOME, SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token }, secret: fleet.privateKey };
}

/** A sandbox refuses k0s, so these are the test world's simulators, with loopback hosts behind their machines. */
async function startVendors(test: TestContext) {
  const { runtime, stop } = await createWorld({ machines: true });
  test.onTestFinished(stop);
  return { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token };
}

const hostsOf = (resources) => resources.flatMap(({ kind, spec }) => (kind === "K0sCluster" ? spec.hosts : []));

/** Applies a copy that may be rewritten: k0s clusters on test hosts, and the rest in a sandbox. */
async function takeToReady(test: TestContext, path: string, files: string[]) {
  const written = await resourcesIn(path);
  const { length } = hostsOf(written);
  const hasMachines = written.some(({ spec }) => spec.machines);
  const start = hasMachines ? startVendors : startSandbox;
  const { env, secret } =
    length > 0 ? await startHostsFor(test, files, length) : { env: await start(test), secret: ANY_SECRET };

  const resources = length > 0 ? await resourcesIn(path) : written;
  for (const host of hostsOf(resources)) {
    expect(hopsOf(host).map(({ hop }) => hop.address)).toEqual(["127.0.0.1"]);
    expect(JSON.stringify(host)).not.toContain("://");
  }
  const secretNames = new Set(JSON.stringify(resources).match(/(?<="secretRef":")[^"]+/g));
  for (const name of secretNames) await slipway(["secret", "set", name], { env, stdin: secret });

  await slipway(["apply", "-f", path, "--yes", ...(hasMachines ? ["--allow-destructive"] : [])], { env });
  const stored = JSON.parse(await slipway(["get", "-o", "json"], { env }));
  expect(stored.map(({ status }) => status.phase)).toEqual(resources.map(() => "Ready"));
  await slipway(["plan", "-f", path, "--detailed-exitcode"], { env });
}

describe.concurrent("reaches Ready, with nothing left to do:", () => {
  // That one needs PowerShell, and is in test/windows.
  it.for(EVERY_EXAMPLE.filter((example) => example !== "k0s-windows.yaml"))("examples/%s", async (example, test) => {
    const folder = folderWith(test);
    cpSync(EXAMPLES, folder, { recursive: true });
    const files = EXAMPLE_FILES.filter((file) => file === example || dirname(file) === example);
    await takeToReady(
      test,
      join(folder, example),
      files.map((file) => join(folder, file)),
    );
  });

  describe.for([
    ["as they are", (text: string) => text],
    ["with every field that they offer", switchedOn],
  ] as const)("the starters, %s,", ([, edit]) => {
    it.for([
      ["of k0s", ["K0sCluster"]],
      ["of the other kinds", KIND_NAMES.filter((kind) => kind !== "K0sCluster")],
    ] as const)("%s", async ([, kinds], test) => {
      const folder = folderWith(test);
      const files = kinds.map((kind) => join(folder, `${kind}.yaml`));
      for (const [index, file] of files.entries()) {
        await slipway(["init", kinds[index]!, file]);
        writeFileSync(file, edit(readFileSync(file, "utf8")));
      }
      await takeToReady(test, folder, files);
    });

    // Each vendor runs one of the two forms, which differ only in fields that no vendor has a part in.
    const provider = edit === switchedOn ? "digitalocean" : "hetzner";
    it(`of k0s on ${provider}`, async (test) => {
      const file = join(folderWith(test), "k0s.yaml");
      expect(await slipway(["init", "k0s", file, "--machines", provider])).toContain(`credential set ${provider}`);
      writeFileSync(file, edit(readFileSync(file, "utf8")));
      await takeToReady(test, file, [file]);
    });
  });
});
