import { createHash } from "node:crypto";
import { chmodSync, existsSync } from "node:fs";
import { describe, it, type TestContext } from "vitest";
import { runCli } from "../support/cli.ts";
import { folderWith, k0sctl, privateKey } from "./fixtures.ts";
import { anOperation, scriptedService } from "./scripted-service.ts";

const ODD = `it's "odd" $(touch ran)`;
const uploadOf = (content: string) => ({ upload: createHash("sha256").update(content).digest("hex") });

/** Each file holds its own name. The spec is in `site`, and the command runs in the folder above. */
function siteWith(test: TestContext, files: object[], names: string[]) {
  const cwd = folderWith(test, {
    "site/k.yaml": k0sctl({ files, ssh: { keyPath: "key" } }),
    key: privateKey("own"),
    ...Object.fromEntries(names.map((name) => [`site/${name}`, name])),
  });
  async function plan() {
    const service = await scriptedService(test, "embedded");
    service.on(/previews/, anOperation());
    const env = { ...service.env, HOME: `${cwd}/site/home` };
    const { code, stderr } = await runCli(["plan", "-f", "site/k.yaml"], { cwd, env });
    const preview = service.received[1];
    return { code, stderr, sent: preview && JSON.parse(preview.body).spec.hosts[0].files };
  }
  return { cwd, plan };
}

describe.concurrent("a host's local files", () => {
  it("keep their places below a folder, and their modes unless one is given", async (test) => {
    const files = [
      { src: "tree", dstDir: "/opt/tree", user: "deploy" },
      { src: "~/note", dstDir: "/opt", perm: "0600" },
    ];
    const { cwd, plan } = siteWith(test, files, ["tree/.hidden", "tree/bin/run", "home/note"]);
    chmodSync(`${cwd}/site/tree/.hidden`, 0o640);
    chmodSync(`${cwd}/site/tree/bin/run`, 0o755);
    test.expect((await plan()).sent).toEqual([
      { src: uploadOf("tree/.hidden"), dst: "/opt/tree/.hidden", perm: "0640", user: "deploy" },
      { src: uploadOf("tree/bin/run"), dst: "/opt/tree/bin/run", perm: "0755", user: "deploy" },
      { src: uploadOf("home/note"), dst: "/opt/note", perm: "0600" },
    ]);
  });

  it.for([
    ["conf/*.yaml", ["a.yaml"]],
    ["conf/*", ["a.yaml", "b.txt"]],
    ["conf/**/*.yaml", ["a.yaml", "deep/c.yaml"]],
    ["conf/{a,b}.*", ["a.yaml", "b.txt"]],
    ["c*/deep/?.yaml", ["conf/deep/c.yaml"]],
  ] as const)("are found by %s, and named from where the glob starts", async ([src, names], test) => {
    const { plan } = siteWith(test, [{ src, dstDir: "/opt" }], ["conf/a.yaml", "conf/b.txt", "conf/deep/c.yaml"]);
    test.expect((await plan()).sent).toMatchObject(names.map((name) => ({ dst: `/opt/${name}` })));
  });

  it("may have quotes, spaces, brackets and $(...) in their names", async (test) => {
    const files = [
      { src: `${ODD}/${ODD}.txt`, dstDir: "/file" },
      { src: ODD, dstDir: `/${ODD}` },
      { src: `${ODD}/*.txt`, dstDir: "/glob" },
      { src: `*/${ODD}.*`, dstDir: "/pattern" },
      { src: "[1].txt", dstDir: "/literal" },
    ];
    const { cwd, plan } = siteWith(test, files, [`${ODD}/${ODD}.txt`, "[1].txt", "1.txt"]);
    const src = uploadOf(`${ODD}/${ODD}.txt`);
    test
      .expect((await plan()).sent)
      .toMatchObject([
        ...["/file", `/${ODD}`, "/glob", `/pattern/${ODD}`].map((folder) => ({ src, dst: `${folder}/${ODD}.txt` })),
        { src: uploadOf("[1].txt"), dst: "/literal/[1].txt" },
      ]);
    test.expect([existsSync(`${cwd}/ran`), existsSync(`${cwd}/site/ran`)]).toEqual([false, false]);
  });

  it("are refused by line if there are none, or several for one dst", async (test) => {
    const files = [
      { src: "*.none", dstDir: "/opt" },
      { src: "gone", dstDir: "/opt" },
      { src: "*.txt", dst: "/opt/one" },
    ];
    const { code, stderr, sent } = await siteWith(test, files, ["a.txt", "b.txt"]).plan();
    test.expect([code, sent]).toEqual([1, undefined]);
    test.expect(stderr).toMatch(/k.yaml:5: spec.hosts\[0\].files\[0\].src: matches no file/);
    test.expect(stderr).toMatch(/files\[1\].src: matches no file.*files\[2\].src: matches several files/s);
  });
});
