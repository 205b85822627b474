import { fileURLToPath } from "node:url";
import { describe, it } from "vitest";
import { KIND_NAMES } from "../../schemas/kinds/registry.ts";
import { runCli } from "../support/cli.ts";
import { doks, folderWith, k0sctl } from "./fixtures.ts";

const EXAMPLES = fileURLToPath(new URL("../../examples", import.meta.url));

describe.concurrent("with no service", () => {
  it("validates the examples", async ({ expect }) => {
    const { code, stdout } = await runCli(["validate", "-f", EXAMPLES, "-o", "json"], { env: { CI: "true" } });
    expect(code).toBe(0);
    expect(new Set(JSON.parse(stdout).map(({ kind }) => kind))).toEqual(new Set([...KIND_NAMES, "RolloutPolicy"]));
  });

  it("prints its own form with secrets hidden, and opens no key", async ({ expect }) => {
    const stdin = k0sctl({ ssh: { key: "hunter2" } }, { ssh: { keyPath: "/missing" } });
    const { code, stdout } = await runCli(["validate", "-f", "-", "-o", "yaml"], { stdin });
    expect(code).toBe(0);
    expect(stdout).toContain("key: (hidden)");
    expect(stdout).not.toContain("hunter2");
  });

  it("reports the problems of every file at once, before it looks for a service", async (test) => {
    const cwd = folderWith(test, {
      "fleet/a.json": doks("a", { web: -1 }),
      "fleet/b/k.yml": k0sctl({ role: "wroker" }),
    });
    const args = ["apply", "-f", "fleet", "-f", "gone.yaml", "-o", "json"];
    const { code, stdout, stderr } = await runCli(args, { cwd, env: { CI: "true" } });
    test.expect(code).toBe(1);
    test.expect(stderr).toContain("gone.yaml: the file does not exist");
    test.expect(stderr).toContain("fleet/a.json:1: spec.nodePools[0].nodeCount: is too small");
    test.expect(stderr).toMatch(/k.yml:5: spec.hosts\[0\].role: cannot be "wroker"\n +Did you mean "worker"\?/);
    test.expect(JSON.parse(stdout).error.problems).toHaveLength(3);
  });

  it.for([
    [{ CI: "true" }, "Set SLIPWAY_ENDPOINT"],
    [{ SLIPWAY_ENDPOINT: "ftp://127.0.0.1:1" }, "Use an https:// URL"],
  ] as const)("will not look for one with %o", async ([env, remedy], { expect }) => {
    expect(await runCli(["get"], { env })).toMatchObject({ code: 1, stderr: expect.stringContaining(remedy) });
  });
});
