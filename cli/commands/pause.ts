import { pause } from "../../client/pause.ts";
import { refString, resolveRefs } from "../../client/refs.ts";
import type { PauseRequest, PauseView } from "../../schemas/api/control.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import type { Selector } from "../../schemas/values/selector.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import { invalidArguments } from "../errors.ts";
import { NO_WAIT, OUTPUT, SELECTOR } from "../options.ts";
import { describePause } from "../render/fleet.ts";
import { hint } from "../render/hints.ts";
import { lines, MARKS, outcome, shellWord } from "../render/text.ts";
import { type Connected, connect } from "../service/connect.ts";

export interface ScopeFlags {
  all?: boolean;
  selector?: Selector;
}

export const pauseCommand: CommandSpec = {
  usage: "pause [resource]",
  description: "stop every write, and hold what is submitted meanwhile",
  options: [
    { flags: "--all", description: "the whole service" },
    SELECTOR,
    { flags: "--for <time>", description: "resume by itself after this long, such as 2h" },
    NO_WAIT,
    OUTPUT,
  ],
  examples: [
    ["Keep Slipway off a cluster while you work on it", "slipway pause staging --for 2h"],
    ["Those with a label", "slipway pause -l env=prod"],
    ["Everything", "slipway pause --all"],
  ],
  async run(context, name: string | undefined, flags: ScopeFlags & PauseRequest) {
    const { connected, refs } = await connectToScope(context, name, flags);
    const resources = await pause(connected, refs, flags);

    const paused = refs ? resources[0]?.status.paused : (await connected.api.call("getService")).paused;
    const line = (subject: string, view: PauseView | undefined): string =>
      outcome(MARKS.done, subject, view ? describePause(view, Date.now()) : "Not paused any more");
    const scope = flags.selector ? ["-l", flags.selector.text] : (refs?.map(formatRef) ?? ["--all"]);
    const named = refs && resources.map((each) => line(refString(each), each.status.paused));
    const next = `  To carry on: ${hint(`resume ${scope.map(shellWord).join(" ")}`)}`;
    const text = lines(...(named ?? [line("Every resource", paused)]), next);
    connected.terminal.result({ paused, resources: refs?.map(formatRef) }, () => text);
  },
};

/** Gives no `refs` for the whole service. */
export async function connectToScope(
  context: CommandContext,
  name: string | undefined,
  { all, selector }: ScopeFlags,
): Promise<{ connected: Connected; refs: Ref[] | undefined }> {
  if ([name, all, selector].filter((given) => given !== undefined).length !== 1) {
    throw invalidArguments("Say what is meant.", "Give one of: a resource, -l SELECTOR or --all.");
  }
  const connected = await connect(context, { announce: true });
  const names = name === undefined ? [] : [name];
  return { connected, refs: all ? undefined : await resolveRefs(connected.api, names, selector) };
}
