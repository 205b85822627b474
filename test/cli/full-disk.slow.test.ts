import { readdirSync } from "node:fs";
import { describe, it } from "vitest";
import { runCli } from "../support/cli.ts";
import { EXAMPLES } from "../support/examples.ts";
import { folderWith } from "./fixtures.ts";

// A limit on a file's size cuts a write short as a full disk does, and needs no root.
describe.concurrent("output that is cut off", () => {
  it.for([
    [["validate", "-f", EXAMPLES, "-o", "json"]],
    [["validate", "-f", EXAMPLES, "-o", "yaml"]],
    [["validate", "-f", EXAMPLES]],
    [["schema"]],
    [["--help"]],
  ])("fails %j, and says why once", async ([args], test) => {
    const { code, stderr } = await runCli(args!, { cwd: folderWith(test), shell: 'ulimit -f 1; "$@" >out' });
    test.expect([code, stderr.match(/output was cut off.*file too large/gi)?.length]).toEqual([1, 1]);
  });

  it("is no failure when the reader has had enough", async ({ expect }) => {
    const { stderr } = await runCli(["schema"], { shell: '{ "$@"; echo "exit $?" >&2; } | head -c 1' });
    expect(stderr).toBe("exit 0\n");
  });

  it.for([0, 8])("leaves no part of a starter or its schema, with room for %i blocks", async (blocks, test) => {
    const cwd = folderWith(test);
    const { code, stderr } = await runCli(["init", "doks"], { cwd, shell: `ulimit -f ${blocks}; "$@"` });
    test.expect([code, stderr, readdirSync(cwd)]).toEqual([1, test.expect.stringContaining("Make room"), []]);
  });
});
