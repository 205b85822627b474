import pLimit from "p-limit";
import type { Api } from "../../client/api.ts";
import { stillStopping } from "../../client/interruption.ts";
import { resolveRefs } from "../../client/refs.ts";
import type { Selector } from "../../client/selector.ts";
import { AT_ONCE, type Job, track } from "../../client/track.ts";
import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import type { PauseView } from "../../schemas/api/control.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import { count } from "../../schemas/values/words.ts";
import type { Context } from "../context.ts";
import { CliError, EXIT, type ExitCode } from "../errors.ts";
import { hint } from "../render/hints.ts";
import { describePause } from "../render/status.ts";
import { bold, lines, MARKS, shellWord } from "../render/text.ts";
import { type Connected, withService } from "../service/connect.ts";

interface Scope {
  all?: boolean;
  selector?: Selector;
}

interface PauseOptions extends Scope {
  for?: string;
  wait: boolean;
}

export function pause(context: Context, name: string | undefined, options: PauseOptions): Promise<ExitCode> {
  return withScope(context, name, options, async (connected, refs) => {
    const { api, terminal } = connected;
    await forEach(refs, (ref) => api.control.pause(ref, { for: options.for }));
    const resources = await resourcesIn(api, refs);
    if (options.wait) await waitForCalls(connected, resources);

    const paused = refs ? resources[0]?.status.paused : (await api.service()).paused;
    const line = (subject: string, pause: PauseView | undefined): string =>
      `${MARKS.done} ${bold(subject)}: ${pause ? describePause(pause, Date.now()) : "Not paused any more"}`;
    const scope = options.selector ? ["-l", options.selector.text] : (refs?.map(formatRef) ?? ["--all"]);
    terminal.result({ paused, resources: refs?.map(formatRef) }, () =>
      lines(
        ...(refs ? resources.map((each) => line(nameOf(each), each.status.paused)) : [line("Every resource", paused)]),
        `  To carry on: ${hint(`resume ${scope.map(shellWord).join(" ")}`)}`,
      ),
    );
  });
}

export function resume(context: Context, name: string | undefined, options: Scope): Promise<ExitCode> {
  return withScope(context, name, options, async ({ api, terminal }, refs) => {
    await forEach(refs, (ref) => api.control.resume(ref));
    const held = (await resourcesIn(api, refs)).filter(({ status }) => status.paused).map(nameOf);
    terminal.result({ stillPaused: held }, () => {
      if (refs && held.length > 0) {
        return `${MARKS.attention} The whole service is still paused. To lift that: ${hint("resume --all")}`;
      }
      return lines(
        ...(refs?.map(formatRef) ?? ["The service"]).map((subject) => `${MARKS.done} ${bold(subject)}: Resumed`),
        held.length > 0 && `  ${count(held.length, "resource")} still paused by name: ${held.join(", ")}`,
      );
    });
  });
}

/** `use` is given no `refs` for the whole service. */
function withScope(
  context: Context,
  name: string | undefined,
  { all, selector }: Scope,
  use: (connected: Connected, refs: Ref[] | undefined) => Promise<void>,
): Promise<ExitCode> {
  if ([name, all, selector].filter((given) => given !== undefined).length !== 1) {
    throw new CliError("InvalidArguments", "Say what is meant.", "Give one of: a resource, -l SELECTOR or --all.");
  }
  const run = async (connected: Connected): Promise<ExitCode> => {
    await use(
      connected,
      all ? undefined : await resolveRefs(connected.api, name === undefined ? [] : [name], selector),
    );
    return EXIT.ok;
  };
  return withService(context, run, { announce: true });
}

/** One that fails does not keep the others from their turn. */
async function forEach(refs: Ref[] | undefined, send: (ref: Ref | undefined) => Promise<void>): Promise<void> {
  const limit = pLimit(AT_ONCE);
  const requests = (refs ?? [undefined]).map((ref) => limit(send, ref));
  await Promise.allSettled(requests);
  await Promise.all(requests);
}

async function resourcesIn(api: Api, refs: Ref[] | undefined): Promise<ResourceSummary[]> {
  return refs ? await pLimit(AT_ONCE).map(refs, (ref) => api.resources.get(ref)) : await api.resources.list();
}

/** A call that is under way cannot be taken back, so the pause is whole only once each operation has stopped. */
async function waitForCalls(connected: Connected, resources: ResourceSummary[]): Promise<void> {
  const jobs = resources.flatMap((resource): Job[] => {
    const { operationId, isBusy } = resource.status;
    return isBusy && operationId
      ? [{ ref: refOf(resource), start: () => connected.api.operations.get(operationId) }]
      : [];
  });
  await track(connected, jobs, { label: "stopping", bound: "whole", interruptMessage: stillStopping });
}

function nameOf(resource: ResourceSummary): string {
  return formatRef(refOf(resource));
}
