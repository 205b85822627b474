import type { TrafficMessage } from "../../../local/simulators/http.ts";

/** The folder of the vendors' own schemas, which are not ours to commit. Without it, nothing is checked. */
export const CONTRACTS = process.env.SLIPWAY_CONTRACTS;

interface Checker {
  violations(message: TrafficMessage): string[];
}

/** Imported on first use, so that test files that start no simulator do not pay for Ajv. */
const MODULES = {
  digitalocean: () => import("./digitalocean.ts"),
  controlplane: () => import("./controlplane.ts"),
  hetzner: () => import("./hetzner.ts"),
};

type Vendor = keyof typeof MODULES;
export const VENDORS = Object.keys(MODULES) as Vendor[];

const checkers: Partial<Record<Vendor, Promise<Checker>>> = {};
const unchecked: Record<Vendor, TrafficMessage[]> = { digitalocean: [], controlplane: [], hetzner: [] };
const expected: RegExp[] = [];

export function record(vendor: Vendor, message: TrafficMessage): void {
  // As it went over the wire, and out of reach of later changes.
  unchecked[vendor].push(JSON.parse(JSON.stringify(message)));
}

/** Declares that this test breaks the contract on purpose. It fails if nothing matches, or if anything else breaks. */
export function expectViolation(pattern: RegExp): void {
  if (CONTRACTS) expected.push(pattern);
}

/** Throws if the traffic since the last call broke the contract, other than as declared. */
export async function verifyContract(): Promise<void> {
  const patterns = expected.splice(0);
  const found = (await Promise.all(VENDORS.map((vendor) => violationsIn(vendor, unchecked[vendor].splice(0))))).flat();
  const problems = [
    ...found.filter((line) => !patterns.some((pattern) => line.search(pattern) >= 0)),
    ...patterns
      .filter((pattern) => !found.some((line) => line.search(pattern) >= 0))
      .map((pattern) => `no violation matched ${pattern}`),
  ];
  if (problems.length > 0) throw new Error(`A vendor's contract was broken:\n${problems.join("\n")}`);
}

export async function violationsIn(vendor: Vendor, messages: TrafficMessage[]): Promise<string[]> {
  if (!CONTRACTS || messages.length === 0) return [];
  checkers[vendor] ??= MODULES[vendor]().then(({ loadContract }) => loadContract(CONTRACTS));
  const checker = await checkers[vendor];
  return [...new Set(messages.flatMap((message) => checker.violations(message)))];
}
