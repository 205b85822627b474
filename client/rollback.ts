import { CliError } from "../cli/errors.ts";
import type { RevisionDocument } from "../schemas/api/revisions.ts";
import { formatRef, KINDS, type Ref } from "../schemas/kinds/registry.ts";
import { valueAt, withValueAt } from "../schemas/values/path.ts";

export function versionIn({ kind }: Ref, document: object | undefined): string | undefined {
  const field = KINDS[kind].versionField;
  const version = field && valueAt(document, ["spec", ...field]);
  return typeof version === "string" ? version : undefined;
}

export function withVersion(ref: Ref, document: RevisionDocument, version: string | undefined): RevisionDocument {
  const field = KINDS[ref.kind].versionField;
  if (field) return withValueAt(document, ["spec", ...field], version);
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
