import type { ResourceRecord } from "../engine/records.ts";

/** Changes with what is asked for, not with the status, so that a drift check never fails a precondition. */
export function etagOf({ uid, generation }: ResourceRecord): string {
  return `"${uid}:${generation}"`;
}

export function preconditionOf(
  ifMatch: string | undefined,
  ifNoneMatch: string | undefined,
): (stored: ResourceRecord | undefined) => boolean {
  const matches = (header: string, stored: ResourceRecord | undefined): boolean =>
    stored !== undefined && header.split(",").some((tag) => ["*", etagOf(stored)].includes(tag.trim()));
  return (stored) =>
    (ifMatch === undefined || matches(ifMatch, stored)) && (ifNoneMatch === undefined || !matches(ifNoneMatch, stored));
}
