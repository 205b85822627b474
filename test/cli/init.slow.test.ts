import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "vitest";
import { runCli } from "../support/cli.ts";
import { folderWith } from "./fixtures.ts";

describe.concurrent("init", () => {
  it("writes a starter beside the schema that it names, and the folder is valid", async (test) => {
    const cwd = folderWith(test);
    const { stdout } = await runCli(["init", "doks", "fleet/a.yaml", "--name", "staging"], { cwd });
    test.expect(stdout).toContain("slipway apply -f fleet/a.yaml");

    const read = (name: string) => readFileSync(join(cwd, "fleet", name), "utf8");
    const [, schemaFile] = /^# yaml-language-server: \$schema=(.+)/.exec(read("a.yaml"))!;
    const [schema, validated] = await Promise.all([runCli(["schema"]), runCli(["validate", "-f", "fleet"], { cwd })]);
    test.expect(read(schemaFile!)).toBe(schema.stdout);
    test.expect(validated).toMatchObject({ code: 0, stdout: test.expect.stringContaining("doks/staging is valid") });
  });

  it.for([
    [["gvc"], 1, "my-gvc.yaml exists already"],
    [["gcv"], 1, 'Did you mean "gvc"?'],
    [["gvc", "--name", "1st"], 1, "is not a valid Control Plane name"],
    [["gvc", "--machines", "hetzner"], 1, "--machines is for k0s"],
    [["k0s", "--machines", "aws"], 1, "hetzner, digitalocean"],
    [["k0s", "-", "--machines", "hetzner"], 0, "provider: hetzner"],
    [["gvc", "-"], 0, "kind: Gvc"],
  ] as const)("writes nothing for %j", async ([args, exitCode, words], test) => {
    const cwd = folderWith(test, { "my-gvc.yaml": "mine" });
    const { code, stdout, stderr } = await runCli(["init", ...args], { cwd });
    test.expect(code).toBe(exitCode);
    test.expect(exitCode === 0 ? stdout : stderr).toContain(words);
    test.expect([readdirSync(cwd), readFileSync(join(cwd, "my-gvc.yaml"), "utf8")]).toEqual([["my-gvc.yaml"], "mine"]);
  });
});
