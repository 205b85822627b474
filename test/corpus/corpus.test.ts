import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { type Reading, readFiles } from "../../schemas/formats/index.ts";
import { valueAt } from "../../schemas/values/path.ts";

// Files that people published. They name other people's hosts, so they are only ever read, never planned.
const corpus = process.env.SLIPWAY_CORPUS;

interface Sample {
  file: string;
  label: string;
  /** Hosts for k0sctl, documents for cpln, and entries of `resources` for Pulumi. */
  count: number;
  text: string;
  read(): Reading;
}

/** For each reason that the index gives for refusing a file, the problem that Slipway must report. */
const REASONS: [label: RegExp, problem: RegExp][] = [
  [/unknown role/, /^spec\.hosts\[0\]\.role cannot be "controler"/],
  [/unknown top-level field/, /sshDefault.* is not a known field/],
  [/noTaints/, /noTaints applies only to the role controller\+worker/],
  [/spec\.hosts is required/, /^spec\.hosts is required/],
  [/no hosts with a controller role/, /^spec\.hosts has no controller/],
  [/foo\.id.* not defined/, /clusterId refers to "foo", which is no resource/],
];

function samplesIn(folder: string): Sample[] {
  const [header = [], ...rows] = readFileSync(join(folder, "index.tsv"), "utf8")
    .split("\n")
    .map((line) => line.split("\t"));
  return rows
    .filter(([file]) => file)
    .map((row) => {
      const cell = (column: string): string => row[header.indexOf(column)] ?? "";
      const file = cell("file");
      const env = Object.fromEntries([...cell("env").matchAll(/(\w+)=(\S*)/g)].map(([, name, value]) => [name, value]));
      const bytes = readFileSync(join(folder, file));
      // cpln substitutes nothing, so its users fill placeholders in beforehand.
      const filled = () => Buffer.from(String(bytes).replace(/\$\{(\w+)\}/g, (whole, name) => env[name] ?? whole));
      const read = (): Reading => readFiles([{ file, bytes: file.startsWith("cpln/") ? filled() : bytes }], { env });
      return { file, label: cell("expect"), count: Number(cell("count")), text: String(bytes), read };
    });
}

const lengthAt = ({ resources }: Reading, field: string) =>
  (valueAt(resources[0]?.resource, ["spec", field]) as unknown[] | undefined)?.length;
const readOrSkipped = ({ resources, warnings }: Reading) =>
  resources.length + warnings.filter(({ message }) => message.includes("is skipped")).length;

/** By the folder of each format, what the index counts. */
const COUNTS: Record<string, (reading: Reading, text: string) => number | undefined> = {
  k0sctl: (reading) => lengthAt(reading, "hosts"),
  cpln: readOrSkipped,
  "pulumi-yaml": (reading, text) => {
    // A separate pool, and a provider's settings, become part of a cluster. An API request counts as one.
    const morePools = text.includes("node_pools") ? 0 : (lengthAt(reading, "nodePools") ?? 1) - 1;
    return readOrSkipped(reading) + morePools + (text.match(/type: pulumi:providers:/g) ?? []).length;
  },
};

describe.runIf(corpus)("published files", () => {
  const samples = corpus ? samplesIn(corpus) : [];

  it("are all in the index", () => {
    const files = Object.keys(COUNTS).flatMap((format) =>
      readdirSync(join(corpus!, format)).map((name) => `${format}/${name}`),
    );
    expect(samples.map(({ file }) => file).sort()).toEqual(files.sort());
  });

  it.for(samples.filter(({ label }) => label === "valid"))("$file is read with no problem", (sample) => {
    const reading = sample.read();
    expect(reading.problems).toEqual([]);
    expect(reading.resources).not.toHaveLength(0);
    expect(COUNTS[dirname(sample.file)]!(reading, sample.text)).toBe(sample.count);
  });

  it.for(samples.filter(({ label }) => label !== "valid"))("$file is refused for its real reason", (sample) => {
    const [, expected] = REASONS.find(([label]) => label.test(sample.label))!;
    const reported = sample.read().problems.map(({ field, message }) => `${field} ${message}`);
    expect(reported).toContainEqual(expect.stringMatching(expected));
  });
});
