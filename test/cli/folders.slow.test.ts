import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { runCli } from "../support/cli.ts";
import { SkippingClock } from "../support/clock.ts";
import { startWorld } from "../support/world.ts";
import { doks, folderWith } from "./fixtures.ts";

it("applies a folder of linked resources, prints a join script, and deletes the folder", async () => {
  // Waits take a fifth of their time. Skipped whole, they would use up the grace before the CLI had sent its next request.
  const clock = new SkippingClock({ realShare: 0.2 });
  const { api, controlPlane, runtime } = await startWorld({
    clock,
    controlPlane: { assumePrerequisites: true },
  });
  await api.ok("PUT", "/v1/secrets/hetzner", { value: "a token" });
  const env = { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token };
  const slipway = (line: string) => runCli(line.split(" "), { env });

  expect(await slipway("apply -f examples/controlplane --yes")).toMatchObject({ code: 0, stderr: "" });
  expect(controlPlane.writes().at(-1)).toMatchObject({ path: "/org/acme/gvc" });
  const { stdout } = await slipway("join mk8s/falkenstein --pool core");
  expect(stdout).toBe(controlPlane.writes().at(-1)!.responseBody.script);

  const inUse = await slipway("delete location/falkenstein --yes");
  expect(inUse).toMatchObject({ code: 1, stderr: expect.stringContaining("used by gvc/shop, mk8s/falkenstein") });
  expect(await slipway("delete -f examples/controlplane --yes")).toMatchObject({ code: 0, stderr: "" });
  expect(await api.list()).toEqual([]);
});

it("reads a linked folder, and each file once however links lead to it", async (context) => {
  const cwd = folderWith(context, { "fleet/a.json": doks("a"), "elsewhere/b.json": doks("b") });
  for (const name of ["shared", "again"]) symlinkSync("../elsewhere", join(cwd, "fleet", name));
  symlinkSync("../fleet", join(cwd, "elsewhere/back"));
  const { stdout } = await runCli(["validate", "-f", "fleet", "-o", "json"], { cwd });
  expect(JSON.parse(stdout).map(({ metadata }) => metadata.name)).toEqual(["a", "b"]);
});

it("knows a base that is reached through a link", async (context) => {
  const { metadata, ...base } = JSON.parse(doks("a"));
  const heir = JSON.stringify({ extends: "linked/base.json", metadata });
  const cwd = folderWith(context, { "bases/base.json": JSON.stringify(base), "a.json": heir });
  symlinkSync("bases", join(cwd, "linked"));
  const { stdout } = await runCli(["validate", "-f", ".", "-o", "json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject([{ metadata, spec: base.spec }]);
});
