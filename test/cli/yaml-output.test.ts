import { expect, it } from "vitest";
import { parse } from "yaml";
import { runCli } from "../support/cli.ts";
import { k0sctl } from "./fixtures.ts";

const AMBIGUOUS = ["no", "on", "Y", "14:00", "1_000", "0b11", "0o17", "010", "2026-01-02", "1e3", "~", "<<", "="];

it.for(["1.1", "1.2"] as const)("YAML %s reads what -o yaml prints as the same text", async (version) => {
  const data = Object.fromEntries(AMBIGUOUS.map((text) => [text, text]));
  const stdin = `${k0sctl({})}\n---\n${JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", data })}`;
  const { stdout } = await runCli(["validate", "-f", "-", "-o", "yaml"], { stdin });
  expect(parse(stdout, { version })[0].spec.manifests[0].data).toEqual(data);
  // The parser here takes it for text, and Python's for a type of its own.
  expect(stdout).toContain('"=": "="');
});

it("a starter's name stays text in YAML 1.1", async () => {
  const { stdout } = await runCli(["init", "doks", "-", "--name", "no"]);
  expect(parse(stdout, { version: "1.1" }).metadata.name).toBe("no");
});
