import type { ChangeOptions } from "../../client/changes.ts";
import { promoteRollout } from "../../client/rollouts.ts";
import { parseRef } from "../../schemas/kinds/registry.ts";
import { count } from "../../schemas/values/words.ts";
import type { CommandSpec } from "../command.ts";
import { CliError } from "../errors.ts";
import { NO_WAIT, OUTPUT, YES } from "../options.ts";
import { renderPlan } from "../render/plan.ts";
import { renderRolloutResult, renderRollouts } from "../render/rollouts.ts";
import { reportRollout } from "../report.ts";
import { connect } from "../service/connect.ts";
import { requireYes } from "../terminal/prompts.ts";

const list: CommandSpec = {
  usage: "list",
  description: "list rollouts, newest first",
  options: [OUTPUT],
  examples: [["Find a rollout's ID", "slipway rollout list"]],
  async run(context) {
    const { api, terminal } = await connect(context);
    const rollouts = (await api.list("listRollouts")).sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    terminal.result(rollouts, () => renderRollouts(rollouts, Date.now()));
  },
};

const watch: CommandSpec = {
  usage: "watch <rollout>",
  description: "follow a rollout until it ends or needs someone",
  options: [OUTPUT],
  examples: [["Follow one", "slipway rollout watch ID"]],
  async run(context, id: string) {
    const connected = await connect(context);
    return await reportRollout(connected, await connected.api.call("getRollout", { id }));
  },
};

const approve: CommandSpec = {
  usage: "approve <rollout>",
  description: "approve the destructive actions that a rollout waits on",
  options: [YES, NO_WAIT, OUTPUT],
  examples: [["See what its next waves would destroy, and agree", "slipway rollout approve ID"]],
  async run(context, id: string, { yes, wait }: ChangeOptions) {
    const connected = await connect(context, { announce: true });
    const { api, terminal } = connected;
    const { state, wavesDone } = await api.call("getRollout", { id });
    if (state !== "AwaitingApproval") {
      const message = `The rollout's state is ${state}, and it awaits no approval.`;
      throw new CliError("NothingToApprove", message, `See where it stands with: slipway rollout watch ${id}`);
    }
    const members = (await api.list("listRolloutMembers", { id })).filter(({ wave }) => wave > wavesDone);
    for (const { resource, destructive: actions } of members) {
      const ref = parseRef(resource);
      if (ref && actions.length > 0) terminal.say(`\n${renderPlan(ref, { stages: [{ actions }], warnings: [] })}`);
    }
    terminal.say();
    const { length } = members.flatMap(({ destructive }) => destructive);
    if (!yes) await requireYes(terminal, `Approve ${count(length, "destructive action")}?`);
    return await reportRollout(connected, await api.call("approveRollout", { id }), wait);
  },
};

const promote: CommandSpec = {
  usage: "promote <rollout>",
  description: "open the gate at which a rollout waits",
  options: [NO_WAIT, OUTPUT],
  examples: [["Let the next wave begin", "slipway rollout promote ID"]],
  async run(context, id: string, { wait }: ChangeOptions) {
    const connected = await connect(context, { announce: true });
    return await reportRollout(connected, await promoteRollout(connected, id), wait);
  },
};

const cancel: CommandSpec = {
  usage: "cancel <rollout>",
  description: "submit no more of its members",
  options: [OUTPUT],
  examples: [["Start no more changes", "slipway rollout cancel ID"]],
  async run(context, id: string) {
    const { api, terminal } = await connect(context, { announce: true });
    const rollout = await api.call("cancelRollout", { id });
    terminal.result(rollout, () => renderRolloutResult(rollout));
  },
};

const resume: CommandSpec = {
  usage: "resume <rollout>",
  description: "carry on from the wave at which it was halted or cancelled",
  options: [NO_WAIT, OUTPUT],
  examples: [["Go on after a halt", "slipway rollout resume ID"]],
  async run(context, id: string, { wait }: ChangeOptions) {
    const connected = await connect(context, { announce: true });
    return await reportRollout(connected, await connected.api.call("resumeRollout", { id }), wait);
  },
};

export const rolloutCommand: CommandSpec = {
  usage: "rollout",
  description: "follow and control changes that go in waves",
  subcommands: [list, watch, approve, promote, cancel, resume],
};
