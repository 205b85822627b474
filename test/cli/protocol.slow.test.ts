import { describe, it } from "vitest";
import { parse } from "yaml";
import { wasThrottled } from "../../client/http-errors.ts";
import type { Action } from "../../schemas/api/plan.ts";
import { runCli } from "../support/cli.ts";
import { doks } from "./fixtures.ts";
import { anOperation, aResource, scriptedService } from "./scripted-service.ts";

const APPLY = ["apply", "-f", "-", "--yes"];
const stdin = doks("a");
const [PREVIEW, SUBMIT] = [/^PUT .*dryRun=true$/, /^PUT [^?]*$/];

const destroying = (key: string): Action[] => [{ key, summary: key, risk: "destructive", changes: [] }];

describe.concurrent("a destructive plan", () => {
  it("is submitted but not approved by --yes alone", async (test) => {
    const { on, env, received } = await scriptedService(test);
    on(PREVIEW, anOperation({ actions: destroying("pool") }));
    on(SUBMIT, anOperation({ actions: destroying("pool"), state: "AwaitingApproval" }));
    const result = await runCli(APPLY, { env, stdin });
    test.expect(result).toMatchObject({ code: 3, stdout: test.expect.stringContaining("slipway approve doks/a") });
    test.expect(received.at(-1)?.line).toMatch(SUBMIT);
  });
});

describe.concurrent("when another change comes first", () => {
  it("plans again, and approves only what the new plan showed", async (test) => {
    const { on, env, received } = await scriptedService(test);
    on(
      PREVIEW,
      anOperation({ generation: 0, actions: destroying("old") }),
      anOperation({ actions: destroying("new") }),
    );
    on(SUBMIT, 412, anOperation({ generation: 2, state: "Queued" }));
    on(/approvals/, anOperation({ generation: 2 }));

    const { code, stdout } = await runCli([...APPLY, "--allow-destructive"], { env, stdin });
    test.expect(code).toBe(0);
    test.expect(stdout).toMatch(/this is the plan now:\n.*\n +destructive +new/);
    test
      .expect(received.filter(({ line }) => SUBMIT.test(line)))
      .toMatchObject([
        { headers: { "if-none-match": "*", authorization: "Bearer token" } },
        { headers: { "if-match": '"uid:1"' } },
      ]);
    test.expect(JSON.parse(received.at(-1)!.body)).toEqual({ uid: "uid", generation: 2, actions: ["new"] });
  });

  it.for([
    [1, 0, "Up to date"],
    [2, 1, "A newer submission replaced this one"],
  ] as const)("follows a successor only for the same generation (%i)", async ([generation, code, said], test) => {
    const { on, env } = await scriptedService(test);
    on(PREVIEW, anOperation());
    on(SUBMIT, anOperation({ state: "Superseded", message: "Superseded" }));
    on(/^GET \/v1\/resources/, aResource({ operationId: "next" }));
    on(/operations\/next/, anOperation({ id: "next", generation }));
    const result = await runCli(APPLY, { env, stdin });
    test.expect(result).toMatchObject({ code, stdout: test.expect.stringContaining(said) });
  });
});

describe.concurrent("when the service is in trouble", () => {
  it("retries a read, and reads every page", async (test) => {
    const { on, env } = await scriptedService(test);
    on(/secrets$/, 429, "hang up", { items: [{ name: "a" }], next: "more" });
    on(/cursor=more/, { items: [{ name: "b" }] });
    const { stdout } = await runCli(["secret", "list", "-o", "json"], { env });
    test.expect(JSON.parse(stdout)).toEqual([{ name: "a" }, { name: "b" }]);
  });

  it("follows an operation through a run of failures", async (test) => {
    const { on, env } = await scriptedService(test);
    on(PREVIEW, anOperation());
    on(SUBMIT, anOperation({ state: "Running" }));
    on(/operations\/op/, ...Array(9).fill(500), anOperation());
    test.expect(await runCli(APPLY, { env, stdin })).toMatchObject({ code: 0 });
  });

  it.for([
    [429, false, 100, true],
    [503, false, 100, true],
    [500, true, 100, true],
    [500, false, 100, false],
    [500, true, 29_000, false],
    [503, true, 30_000, false],
  ] as const)("takes a bare %i (from a gateway: %s) after %i ms as turned away: %s", ([status, via, ms, is], test) => {
    const response = { status, headers: via ? { "apigw-requestid": "Ab12=" } : {}, body: "" };
    test.expect(wasThrottled(response, undefined, ms)).toBe(is);
  });

  it("does not repeat a write whose reply was lost, and says how to go on", async (test) => {
    const { on, env, received } = await scriptedService(test);
    on(PREVIEW, anOperation());
    on(SUBMIT, 503, "hang up");
    const { code, stderr } = await runCli(APPLY, { env, stdin });
    test.expect(code).toBe(1);
    test.expect(stderr).toContain("slipway reconcile");
    test.expect(received.filter(({ line }) => SUBMIT.test(line))).toHaveLength(2);
  });
});

describe.concurrent("what a command acts on", () => {
  it("is not deleted once its labels have left the selector", async (test) => {
    const { on, env, received } = await scriptedService(test);
    const labelled = (env: string) => {
      const resource = aResource() as { metadata: object };
      return { ...resource, metadata: { ...resource.metadata, labels: { env } } };
    };
    on(/^GET \/v1\/resources$/, { items: [labelled("dev")] });
    on(/^GET .*\/a$/, labelled("dev"), labelled("prod"));
    on(/^DELETE/, 412, anOperation({ type: "delete" }));
    on(/^DELETE .*dryRun/, anOperation({ type: "delete", actions: destroying("cluster") }));

    const result = await runCli(["delete", "-l", "env=dev", "--yes"], { env });
    test.expect(result).toMatchObject({ code: 1, stderr: test.expect.stringContaining("no longer matches env=dev") });
    test.expect(received.filter(({ line }) => /^(DELETE [^?]*$|POST)/.test(line))).toHaveLength(1);
  });

  it.for(["--profile", "--from"])("is not the default when %s is empty", async (option, test) => {
    const { env, received } = await scriptedService(test);
    const { code, stderr } = await runCli(["restore", "k0s/a", "--yes", option, ""], { env });
    test.expect([code, stderr, received]).toEqual([1, test.expect.stringContaining(`${option} is empty`), []]);
  });
});

describe.concurrent("the output", () => {
  it("repeats the options that chose the service in its hints and the service's, but not in a spec", async (test) => {
    const { on, url } = await scriptedService(test);
    const remedy = "Run slipway reconcile, or slipway context add.";
    const failure = { code: "Any", message: "No", remedy, problems: [{ message: "Bad", remedy: "See: slipway get" }] };
    on(/resources/, { ...aResource({ failure, awaiting: destroying("pool") }), spec: { note: "by slipway apply" } });
    on(/operations$/, { items: [] });
    const args = ["describe", "doks/a", "--endpoint", url, "--profile", "my ops"];
    const { stdout } = await runCli(args, { env: { SLIPWAY_TOKEN: "t" } });
    test
      .expect(stdout.replaceAll(`--endpoint ${url} --profile 'my ops'`, "THERE").match(/slipway (THERE )?\w+/g))
      .toEqual([
        "slipway THERE get",
        "slipway THERE reconcile",
        "slipway context",
        "slipway THERE approve",
        "slipway apply",
      ]);
  });

  it("has no control characters from elsewhere, and locates the service's complaints", async (test) => {
    const evil = "a\x1b[2Jb\x1b]0;title\x07c\r\x9b\u202e";
    const { on, env } = await scriptedService(test);
    const changes = [{ field: evil, from: evil, to: { [evil]: evil } }];
    const problems = [{ field: "spec.region", message: evil, remedy: evil }];
    on(PREVIEW, anOperation({ actions: [{ key: "k", summary: evil, host: evil, risk: "safe", changes }] }));
    on(
      SUBMIT,
      anOperation({
        state: "Failed",
        steps: [{ key: "k", summary: evil, note: evil, state: "failed" }],
        failure: { code: "Refused", message: evil, remedy: evil, step: evil, problems },
      }),
    );
    // Colour is forced, so that nothing is removed merely along with it.
    const { stdout, stderr } = await runCli(APPLY, { env: { ...env, FORCE_COLOR: "1" }, stdin });
    const uncoloured = (stdout + stderr).replaceAll(/\p{Cc}\[\d+m|\n/gu, "");
    test.expect(uncoloured).not.toMatch(/[\p{Cc}\u202e]/u);
    test.expect(uncoloured).toContain("<stdin>:1: spec.region: abc");
    // What is reviewed is shown whole: a shell would run the part that a terminal takes for a title.
    test.expect(uncoloured).toContain(String.raw`: "a\u001b[2Jb\u001b]0;title\u0007c\r\u009b\u202e" →`);
  });

  it.for(["text", "yaml", "json"])(
    "gives a revision as %s that is printable, and reads back the same",
    async (format, test) => {
      const { on, env } = await scriptedService(test);
      const document = {
        ...JSON.parse(doks("a")),
        policy: { protect: false },
        spec: { "k\u202e": "one\n\u2067two\u2069\n", c1: "\x9b" },
      };
      on(/revisions/, document);
      const { stdout } = await runCli(["history", "doks/a", "--revision", "1", "-o", format], { env });
      test.expect(stdout).toMatch(/^[\n -~]+$/);
      test.expect(parse(stdout).spec).toEqual(document.spec);
    },
  );

  it("links a description to the execution and its logs", async (test) => {
    const { on, env } = await scriptedService(test);
    on(/resources/, aResource({ operationId: "op" }));
    on(/operations$/, { items: [anOperation()] });
    on(/operations\/op/, anOperation({ links: { execution: "the-execution", logs: "the-logs" } }));
    const { stdout } = await runCli(["describe", "doks/a"], { env });
    test.expect(stdout).toMatch(/Execution +the-execution\n +Logs +the-logs/);
  });
});
