import { type Change, makeChanges } from "../../client/changes.ts";
import { nothingChanged } from "../../client/interruption.ts";
import { resolveRef } from "../../client/refs.ts";
import { isBelow, versionIn, waysRoundADowngrade, withVersion } from "../../client/rollback.ts";
import { track } from "../../client/track.ts";
import type { Revision, RevisionDocument } from "../../schemas/api/revisions.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import type { Context } from "../context.ts";
import { CliError, type ExitCode } from "../errors.ts";
import { withHints } from "../render/hints.ts";
import { oneLine, printable, yellow } from "../render/text.ts";
import { report } from "../report.ts";
import { type Connected, withService } from "../service/connect.ts";
import { type ApplyOptions, consentToApply } from "./apply.ts";

interface RollbackOptions extends ApplyOptions {
  to?: number;
  keepVersion?: boolean;
}

export function rollback(context: Context, name: string, options: RollbackOptions): Promise<ExitCode> {
  return withService(context, (connected) => rollBack(connected, name, options), { announce: true });
}

async function rollBack(connected: Connected, name: string, options: RollbackOptions): Promise<ExitCode> {
  const { api, terminal } = connected;
  const ref = await resolveRef(api, name);
  const present = await api.resources.get(ref);
  const revisions = await api.resources.revisions(ref);
  const { number, submittedBy, submittedAt } = options.to
    ? named(ref, revisions, options.to)
    : lastGood(ref, revisions);
  const applied = revisions.find(({ isApplied }) => isApplied);
  let document: RevisionDocument = await api.resources.revision(ref, number);

  const running = present.status.outputs.version;
  const versions = {
    earlier: versionIn(ref, document),
    applied: versionIn(ref, applied && (await api.resources.revision(ref, applied.number))),
    newest: versionIn(ref, present),
    running: typeof running === "string" ? running : undefined,
  };
  const undoesUpgrade = isBelow(versions.earlier, versions.applied);
  const warn = (text: string): void => terminal.say(`${yellow("warning:")} ${printable(text)}`);
  if (undoesUpgrade && !options.keepVersion) {
    const message = `${formatRef(ref)} was upgraded to ${versions.applied}, and Kubernetes cannot go back to the ${versions.earlier} of revision ${number}.`;
    throw new CliError("VersionCannotGoBack", message, waysRoundADowngrade(ref, number));
  }

  terminal.say(
    printable(`Rolling ${formatRef(ref)} back to revision ${number}, from ${oneLine(submittedBy)} at ${submittedAt}.`),
  );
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
    document = await withKeptVersion(connected, ref, document, kept, versions.newest);
  } else if (isBelow(versions.earlier, versions.running)) {
    warn(`It runs ${versions.running}, and Kubernetes cannot go back to ${versions.earlier}.`);
  }

  const change: Change = { ref, send: (intent) => api.changes.applyRevision(ref, document, intent) };
  // Planning again after someone else's change would undo that one too, which nobody has asked for.
  const outcomes = await makeChanges(connected, [change], consentToApply(terminal, options), { wait: options.wait });
  const exitCode = report(terminal, outcomes);
  const isRefused = outcomes.some(({ failure }) => failure?.code === "Refused");
  if (isRefused && isBelow(versionIn(ref, document), versions.newest))
    terminal.warn(withHints(waysRoundADowngrade(ref, number)));
  return exitCode;
}

/** An upgrade that has begun has to be finished, and one that has not must not be started. Only a plan can tell. */
async function withKeptVersion(
  connected: Connected,
  ref: Ref,
  document: RevisionDocument,
  applied: string | undefined,
  newest: string | undefined,
): Promise<RevisionDocument> {
  const asApplied = withVersion(ref, document, applied);
  if (newest === applied || isBelow(newest, applied)) return asApplied;
  const job = { ref, start: () => connected.api.changes.applyRevision(ref, asApplied, "preview") };
  const [preview] = await track(connected, [job], {
    label: "planning",
    bound: "whole",
    interruptMessage: nothingChanged,
  });
  return preview?.failure?.code === "Refused" ? withVersion(ref, document, newest) : asApplied;
}

function named(ref: Ref, revisions: Revision[], number: number): Revision {
  const revision = revisions.find((each) => each.number === number);
  if (revision?.operation.type === "apply") return revision;
  const message = revision
    ? `Revision ${number} is a request to ${revision.operation.type} ${formatRef(ref)}.`
    : `${formatRef(ref)} has no revision ${number}.`;
  throw new CliError("NoSuchRevision", message, `Choose one from: slipway history ${formatRef(ref)} --revisions`);
}

/** Undoes the newest change: back to what is applied if that change has not worked, else to what worked before it. */
function lastGood(ref: Ref, newestFirst: Revision[]): Revision {
  const [newest] = newestFirst;
  const revision = newest?.isApplied
    ? newestFirst.find(({ hasSucceeded, digest }) => hasSucceeded && digest !== newest.digest)
    : newestFirst.find(({ isApplied }) => isApplied);
  if (revision) return revision;
  throw new CliError(
    "NothingToRollBackTo",
    `${formatRef(ref)} has no earlier revision that worked.`,
    `Apply a corrected file, or choose a revision for --to from: slipway history ${formatRef(ref)} --revisions`,
  );
}
