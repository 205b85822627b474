import type { RevisionDocument } from "../../schemas/api/revisions.ts";
import { formatRef, KINDS, type Kind, type Ref } from "../../schemas/kinds/registry.ts";
import { type Path, valueAt, withValueAt } from "../../schemas/values/path.ts";
import { CliError } from "../errors.ts";

const VERSION_FIELDS: Partial<Record<Kind, Path>> = {
  DigitalOceanCluster: ["spec", "version"],
  Mk8sCluster: ["spec", "version"],
  K0sCluster: ["spec", "k0s", "version"],
};

export function versionIn({ kind }: Ref, document: object | undefined): string | undefined {
  const field = VERSION_FIELDS[kind];
  const version = field && valueAt(document, field);
  return typeof version === "string" ? version : undefined;
}

export function withVersion(ref: Ref, document: RevisionDocument, version: string | undefined): RevisionDocument {
  const field = VERSION_FIELDS[ref.kind];
  if (field) return withValueAt(document, field, version);
  throw new CliError("InvalidArguments", `${formatRef(ref)} has no version.`, "Leave --keep-version out.");
}

/** Compares the numbers that both give, so "1.33" is not below 1.33.5, and "latest" is below nothing. */
export function isBelow(version: string | undefined, other: string | undefined): boolean {
  const numbersIn = (text = ""): number[] =>
    (text.match(/\b(?:v)?\d+/g) ?? []).map((part) => Number(part.replace("v", "")));
  const theirs = numbersIn(other);
  const differences = numbersIn(version).map((part, index) => part - (theirs[index] ?? part));
  return (differences.find((difference) => difference !== 0) ?? 0) < 0;
}

export function waysRoundADowngrade(ref: Ref, number: number): string {
  const name = formatRef(ref);
  const restore = KINDS[ref.kind].hasBackups
    ? `restore a backup from before the upgrade (slipway backup list ${name}), or `
    : "";
  return [
    `Roll back everything else with: slipway rollback ${name} --to ${number} --keep-version`,
    `For the old version itself, ${restore}make a new cluster from: slipway history ${name} --revision ${number}`,
  ].join("\n");
}
