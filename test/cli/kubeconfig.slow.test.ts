import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, it, type TestContext } from "vitest";
import { parse } from "yaml";
import { editKubeconfigs, mergeInto } from "../../cli/kubeconfig/edit.ts";
import { CLI, runCli } from "../support/cli.ts";
import { aDoksCluster } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";
import { folderWith } from "./fixtures.ts";

const THEIRS = `# Mine.
apiVersion: v1
clusters:
- cluster:
    insecure-skip-tls-verify: yes # for now
    server: https://127.0.0.1:1
  name: "0123"
contexts: null
current-context: home
extensions:
- name: numbers
  extension: { mode: 0755, long: 12345678901234567890, day: 2026-01-01 }
users: []
`;

const argsOf = (ref: string, service: string, place: string) => [
  "kubeconfig",
  ref,
  "--exec-credential",
  service,
  "--endpoint",
  place,
];
const userOf = (ref: string, service: string, place: string) =>
  `users: [{ name: ours, user: { exec: { args: [${argsOf(ref, service, place)}] } } }]`;

function filesIn(test: TestContext, files: Record<string, string>, order = Object.keys(files)) {
  const folder = folderWith(test, files);
  const env = { KUBECONFIG: order.map((name) => join(folder, name)).join(delimiter) };
  const merge = ({ name = "ours", server = "one", use = false } = {}) =>
    editKubeconfigs(env, (all) =>
      mergeInto(all, { name, cluster: { server }, exec: { args: argsOf("doks/a", "s1", "here") }, use }),
    );
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  return { folder, merge, read };
}

describe.concurrent("merging into a kubeconfig", () => {
  it("keeps all else to the letter, follows a link, and leaves the file private", async (test) => {
    const { folder, merge, read } = filesIn(test, { real: THEIRS }, ["link"]);
    symlinkSync("real", join(folder, "link"));
    test.expect(await merge({ name: "on" })).toMatchObject({ isCurrent: false });
    const kept = THEIRS.split("\n").filter((line) => !/^(contexts|users):/.test(line));
    test.expect(read("real").split("\n")).toEqual(test.expect.arrayContaining(kept));
    test
      .expect(parse(read("real"), { version: "1.1" }).contexts)
      .toEqual([{ name: "on", context: { cluster: "on", user: "on" } }]);
    test.expect(statSync(join(folder, "real")).mode & 0o777).toBe(0o600);
    test
      .expect([lstatSync(join(folder, "link")).isSymbolicLink(), readdirSync(folder)])
      .toEqual([true, ["link", "real"]]);
  });

  it.for(["", "# Nothing yet.\n", "---\n", '{"kind": "Config", "users": null}'])(
    "starts from %j",
    async (text, test) => {
      const { merge, read } = filesIn(test, { config: text });
      await merge();
      const merged = (text.startsWith("{") ? JSON.parse : parse)(read("config"));
      test.expect(merged).toMatchObject({ kind: "Config", "current-context": "ours", users: [{ name: "ours" }] });
    },
  );

  it("writes where kubectl will look, and updates an earlier merge in place", async (test) => {
    const earlier = `contexts: [{ name: ours, context: { namespace: web } }]\n${userOf("doks/a", "s1", "moved")}`;
    const { merge, read } = filesIn(test, { first: THEIRS, second: earlier }, ["missing", "first", "second"]);
    await merge({ server: "two" });
    test.expect(read("first")).toBe(THEIRS);
    test.expect(parse(read("second"))).toMatchObject({
      clusters: [{ cluster: { server: "two" } }],
      contexts: [{ context: { namespace: "web", cluster: "ours" } }],
    });
    await merge({ use: true });
    test.expect(parse(read("first"))["current-context"]).toBe("ours");
    test.expect((await merge({ name: "new" })).path).toMatch(/first$/);
  });

  it.for<[Record<string, string>, string]>([
    [{ config: "clusters: [{ name: ours }]" }, "already uses the name"],
    [{ config: userOf("doks/a", "s2", "elsewhere") }, "already uses the name"],
    [{ config: userOf("doks/b", "s1", "here") }, "already uses the name"],
    [{ config: "users:\n- token: hunter2: x" }, "config:2 is not a valid kubeconfig"],
    [{ config: "users: nobody" }, "is not a valid kubeconfig"],
    [{ config: "", "config.lock": "" }, "Another program is changing"],
  ])("leaves %j as it is", async ([files, message], test) => {
    const { folder, merge, read } = filesIn(test, files, ["config"]);
    await test.expect(merge()).rejects.toThrow(message);
    test.expect([read("config"), readdirSync(folder)]).toEqual([files.config, Object.keys(files)]);
  });

  it("takes over from a service that was in the same place", async (test) => {
    const { merge, read } = filesIn(test, { config: userOf("doks/a", "s0", "here") });
    await merge();
    test
      .expect(parse(read("config")).users)
      .toMatchObject([{ user: { exec: { args: argsOf("doks/a", "s1", "here") } } }]);
  });

  it("neither reads nor replaces what is not a regular file", async (test) => {
    const { folder, merge } = filesIn(test, {}, ["pipe"]);
    execFileSync("mkfifo", [join(folder, "pipe")]);
    await test.expect(merge()).rejects.toThrow("is not a regular file");
  });

  it("loses none of several at once", async (test) => {
    const { merge, read } = filesIn(test, {}, ["new/config"]);
    await Promise.all(["a", "b", "c"].map((name) => merge({ name })));
    test.expect(parse(read("new/config")).contexts).toHaveLength(3);
  });
});

it("stores no credential, and gives one only from the service and for the cluster of the merge", async (test) => {
  const { api, runtime, digitalOcean } = await startWorld();
  await api.apply(aDoksCluster());
  const [token] = digitalOcean.mintedTokens();
  const env = { HOME: folderWith(test), SLIPWAY_TOKEN: runtime.token };
  await runCli(["kubeconfig", "staging", "--merge"], {
    env: { ...env, SLIPWAY_ENDPOINT: runtime.url, AWS_PROFILE: "ops" },
  });
  const text = readFileSync(join(env.HOME, ".kube/config"), "utf8");
  test.expect([text.includes(token!), text.includes(runtime.token)]).toEqual([false, false]);

  const { command, args } = parse(text).users[0].user.exec;
  const [script, ...request] = args;
  test.expect([command, script, args.slice(-2)]).toEqual([process.execPath, CLI, ["--profile", "ops"]]);
  const anotherCluster = JSON.stringify({ spec: { cluster: { "certificate-authority-data": "b3RoZXI=" } } });
  const given = await runCli(request, { env: { ...env, SLIPWAY_CONTEXT: "another" } });
  // The cache has a token by now, which must not get round the checks.
  await runCli(request, { env });
  const refused = await Promise.all([
    runCli(request.with(3, "another-service"), { env }),
    runCli(request, { env: { ...env, KUBERNETES_EXEC_INFO: anotherCluster } }),
  ]);
  const { kind, status } = JSON.parse(given.stdout);
  const holder = digitalOcean.kubernetes.cluster(digitalOcean.clusters()[0]!.id).userOf(status.token);
  test.expect([kind, holder?.name]).toEqual(["ExecCredential", test.expect.stringContaining(":tester.admin.")]);
  const refusal = {
    code: 1,
    stdout: "",
    stderr: test.expect.stringContaining("--profile ops kubeconfig doks/staging --merge"),
  };
  test.expect(refused).toEqual([refusal, refusal]);
});
