import type { Revision, RevisionDocument } from "../schemas/api/revisions.ts";
import { formatRef, KINDS, type Ref } from "../schemas/kinds/registry.ts";
import { valueAt, withValueAt } from "../schemas/values/path.ts";
import { isBelow } from "../schemas/values/version.ts";
import { type ChangeOptions, makeChanges } from "./changes.ts";
import { ClientError } from "./errors.ts";
import { nothingChanged } from "./interruption.ts";
import type { ClientContext } from "./io.ts";
import { sendDryRun } from "./requests.ts";
import { type OperationResult, track } from "./track.ts";

export interface RollbackOptions extends ChangeOptions {
  /** The revision's number. The default is the last that worked before the newest. */
  to?: number | undefined;
  /** Stays on the present Kubernetes version, and rolls back the rest. */
  keepVersion?: boolean | undefined;
}

export interface RollbackResult {
  results: OperationResult[];
  /** What can be done instead, if the provider refused what looks like a downgrade. */
  advice: string | undefined;
}

/** Applies an earlier revision again. */
export async function rollBack(
  client: ClientContext,
  ref: Ref,
  options: RollbackOptions = {},
): Promise<RollbackResult> {
  const { api, io } = client;
  const present = await api.call("getResource", ref);
  const revisions = await api.list("listRevisions", ref);
  const revision = options.to ? findRevision(ref, revisions, options.to) : lastGood(ref, revisions);
  const { number } = revision;
  const applied = revisions.find(({ isApplied }) => isApplied);

  let document: RevisionDocument = await api.call("getRevision", { ...ref, number });
  const versions = {
    earlier: versionIn(ref, document),
    applied: versionIn(ref, applied && (await api.call("getRevision", { ...ref, number: applied.number }))),
    newest: versionIn(ref, present),
    running: present.status.outputs.version,
  };
  if (isBelow(versions.earlier, versions.applied) && !options.keepVersion) {
    const message = `${formatRef(ref)} was upgraded to ${versions.applied}, and Kubernetes cannot go back to the ${versions.earlier} of revision ${number}.`;
    throw new ClientError("VersionCannotGoBack", message, downgradeAdvice(ref, number));
  }

  io.notify({ type: "rollingBack", ref, revision });
  const warn = (text: string): void => io.notify({ type: "warning", text });
  if (present.policy.protect && !document.policy.protect) {
    document = { ...document, policy: { ...document.policy, protect: true } };
    warn(`policy.protect stays on, though revision ${number} did not have it.`);
  }
  if (document.policy.protect && document.policy.ttl) {
    document = { ...document, policy: { ...document.policy, ttl: undefined } };
    warn("policy.ttl is left out, since it cannot be combined with protect.");
  }
  if (options.keepVersion) {
    const kept = applied ? versions.applied : versions.newest;
    document = await withKeptVersion(client, ref, document, kept, versions.newest);
  } else if (isBelow(versions.earlier, versions.running)) {
    warn(`It runs ${versions.running}, and Kubernetes cannot go back to ${versions.earlier}.`);
  }

  // Planning again after someone else's change would undo that one too, which nobody has asked for.
  const results = await makeChanges(client, [{ type: "apply", ...ref, body: document }], { ...options, replan: false });
  const isRefused = results.some(({ failure }) => failure?.code === "Refused");
  const isDowngrade = isBelow(versionIn(ref, document), versions.newest);
  return { results, advice: isRefused && isDowngrade ? downgradeAdvice(ref, number) : undefined };
}

/** An upgrade that has begun has to be finished, and one that has not must not be started. Only a plan can tell. */
async function withKeptVersion(
  client: ClientContext,
  ref: Ref,
  document: RevisionDocument,
  applied: string | undefined,
  newest: string | undefined,
): Promise<RevisionDocument> {
  const body = withVersion(ref, document, applied);
  if (newest === applied || isBelow(newest, applied)) return body;
  const [preview] = await track(client, [ref], () => sendDryRun(client.api, { type: "apply", ...ref, body }), {
    activity: "planning",
    interruptMessage: nothingChanged,
  });
  return preview?.failure?.code === "Refused" ? withVersion(ref, document, newest) : body;
}

export function findRevision(ref: Ref, revisions: Revision[], number: number): Revision {
  const revision = revisions.find((each) => each.number === number);
  if (revision?.operation.type === "apply") return revision;
  const message = revision
    ? `Revision ${number} is a request to ${revision.operation.type} ${formatRef(ref)}.`
    : `${formatRef(ref)} has no revision ${number}.`;
  throw new ClientError("NoSuchRevision", message, `Choose one from: slipway history ${formatRef(ref)} --revisions`);
}

/** Undoes the newest change: back to what is applied if that change has not worked, else to what worked before it. */
function lastGood(ref: Ref, newestFirst: Revision[]): Revision {
  const [newest] = newestFirst;
  const revision = newest?.isApplied
    ? newestFirst.find(({ hasSucceeded, digest }) => hasSucceeded && digest !== newest.digest)
    : newestFirst.find(({ isApplied }) => isApplied);
  if (revision) return revision;
  throw new ClientError(
    "NothingToRollBackTo",
    `${formatRef(ref)} has no earlier revision that worked.`,
    `Apply a corrected file, or choose a revision for --to from: slipway history ${formatRef(ref)} --revisions`,
  );
}

function versionIn({ kind }: Ref, document: object | undefined): string | undefined {
  const field = KINDS[kind].versionField;
  const version = field && valueAt(document, ["spec", ...field]);
  return typeof version === "string" ? version : undefined;
}

function withVersion(ref: Ref, document: RevisionDocument, version: string | undefined): RevisionDocument {
  const field = KINDS[ref.kind].versionField;
  if (field) return withValueAt(document, ["spec", ...field], version);
  throw new ClientError("InvalidArguments", `${formatRef(ref)} has no version.`, "Leave --keep-version out.");
}

function downgradeAdvice(ref: Ref, number: number): string {
  const name = formatRef(ref);
  const restore = KINDS[ref.kind].hasBackups
    ? `restore a backup from before the upgrade (slipway backup list ${name}), or `
    : "";
  return [
    `Roll back everything else with: slipway rollback ${name} --to ${number} --keep-version`,
    `For the old version itself, ${restore}make a new cluster from: slipway history ${name} --revision ${number}`,
  ].join("\n");
}
