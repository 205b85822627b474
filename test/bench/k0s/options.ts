import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { isInstalled } from "../../lab/prerequisites.ts";
import type { Tool } from "./tools.ts";

const PARTS = ["real", "stand-in", "delays"] as const;
type Part = (typeof PARTS)[number];

export interface Options {
  parts: Part[];
  tools: readonly Tool[];
  rounds: number;
  /** In place of each part's own number. */
  workers: number | undefined;
  /** A folder for each run's output and remote commands. */
  keep: string | undefined;
}

export function readOptions(): Options {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      rounds: { type: "string", default: "3" },
      workers: { type: "string" },
      keep: { type: "string" },
    },
  });
  return {
    parts: positionals.length > 0 ? positionals.map(asPart) : ["real", "stand-in"],
    tools: ["slipway", "baseline", ...(process.env.K0SCTL_BINARY ? (["k0sctl"] as const) : [])],
    rounds: asCount("--rounds", values.rounds),
    workers: values.workers === undefined ? undefined : asCount("--workers", values.workers),
    keep: values.keep,
  };
}

function asPart(name: string): Part {
  const part = PARTS.find((known) => known === name);
  if (!part) throw new Error(`The benchmark has no part "${name}". Choose from: ${PARTS.join(", ")}.`);
  return part;
}

function asCount(option: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`${option} takes a whole number above 0, not "${text}".`);
  return Number(text);
}

/** One sentence for each program that the chosen parts need and lack. */
export function missingPrograms({ parts, tools }: Options): string[] {
  const { K0SCTL_BINARY = "", K0S_BINARY } = process.env;
  const problems: string[] = [];
  if (!isInstalled("ssh")) problems.push("ssh is missing: apt-get install openssh-client");
  if (tools.includes("k0sctl") && !existsSync(K0SCTL_BINARY))
    problems.push(`K0SCTL_BINARY names ${K0SCTL_BINARY}, which does not exist.`);
  if (parts.some((part) => part !== "stand-in") && !K0S_BINARY)
    problems.push("Set K0S_BINARY to the path of k0s, or run only: npm run bench:k0s -- stand-in");
  return problems;
}
