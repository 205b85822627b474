import { withReason } from "../../client/reason.ts";
import { track } from "../../client/track.ts";
import type { ResourceView } from "../../schemas/api/bodies.ts";
import { formatRef, KINDS, type Ref } from "../../schemas/kinds/registry.ts";
import type { CommandSpec } from "../command.ts";
import { EXIT, type ExitCode, invalidArguments } from "../errors.ts";
import { NO_WAIT, OUTPUT, YES } from "../options.ts";
import { hint } from "../render/hints.ts";
import { describeHolds } from "../render/holds.ts";
import { indent, lines, MARKS, outcome, printable } from "../render/text.ts";
import { report } from "../report.ts";
import { type Connected, connectTo } from "../service/connect.ts";
import { requireYes } from "../terminal/prompts.ts";

interface ScaleFlags {
  hold?: string;
  reason?: string;
  release?: boolean;
  yes?: boolean;
  wait?: boolean;
}

export const scaleCommand: CommandSpec = {
  usage: "scale <resource> [pools...]",
  description: "change a pool's number of nodes now, and keep applies off it for a while",
  options: [
    { flags: "--hold <time>", description: "leave the count alone for this long, such as 12h" },
    { flags: "-m, --reason <text>", description: "say why, for plans and the history" },
    { flags: "--release", description: "end the holds of those pools, or of all", conflicts: ["hold", "reason"] },
    { ...YES, description: "take nodes away without asking" },
    NO_WAIT,
    OUTPUT,
  ],
  examples: [
    ["Add nodes for the night", 'slipway scale staging web=10 --hold 12h --reason "Launch traffic"'],
    ["Hand the pool back to its file early", "slipway scale staging web --release"],
  ],
  async run(context, name: string, words: string[], { hold, reason, release, yes, wait }: ScaleFlags) {
    if (release) return await releaseHolds(await connectTo(context, name, { announce: true }), words);
    const pools = parseCounts(words);
    if (hold === undefined) {
      throw invalidArguments("Say how long the count is to outlast the files.", "Add --hold, with a time such as 12h.");
    }
    const connected = await withReason(await connectTo(context, name, { announce: true }), { message: reason });
    const { api, terminal, ref } = connected;

    const fewer = yes ? [] : shrinking(await api.call("getResource", ref), pools);
    if (fewer.length > 0) await requireYes(terminal, `Take nodes away from ${fewer.join(" and ")}?`);
    const body = { pools, hold, mayShrink: yes || fewer.length > 0 };
    const start = () => api.call("scalePools", { ...ref, body });
    const results = await track(connected, [ref], start, { activity: "starting", wait });
    const exitCode = report(terminal, results);
    if (wait && results.some((result) => "id" in result)) {
      const holds = describeHolds((await api.call("getResource", ref)).status.holds, Date.now(), { inFull: true });
      const next = `Put the count in the file to keep it. To end a hold early: ${hint(`scale ${formatRef(ref)} --release`)}`;
      if (holds.length > 0) terminal.say(indent(lines(...holds, next)));
    }
    return exitCode;
  },
};

function parseCounts(words: string[]): Record<string, number> {
  const entries = words
    .map((word) => /^([^=]+)=(\d+)$/.exec(word))
    .flatMap((match) => (match ? [[match[1], Number(match[2])]] : []));
  const pools = Object.fromEntries(entries);
  if (words.length > 0 && Object.keys(pools).length === words.length) return pools;
  throw invalidArguments("Say which pool is to have how many nodes.", "Give each pool once, as in web=10.");
}

/** By what was last seen. The service refuses to shrink a pool that has grown since, unless that was agreed to. */
function shrinking({ kind, spec, status }: ResourceView, counts: Record<string, number>): string[] {
  return (KINDS[kind].scaling?.pools?.(spec, status.outputs) ?? []).flatMap(({ name, nodes = 0, isAutoscaled }) => {
    const count = Object.hasOwn(counts, name) ? counts[name] : undefined;
    return count !== undefined && count < nodes && !isAutoscaled ? printable(`pool ${name} (${nodes} → ${count})`) : [];
  });
}

async function releaseHolds({ api, terminal, ref }: Connected & { ref: Ref }, pools: string[]): Promise<ExitCode> {
  if (pools.some((pool) => pool.includes("=")))
    throw invalidArguments("--release takes no count.", "Give only the pool's name.");
  const { holds = [] } = (await api.call("getResource", ref)).status;
  await api.call("releaseHolds", { ...ref, pools });
  const released = holds.filter(({ pool }) => pools.length === 0 || pools.includes(pool));
  const next = "The spec's count holds again. A check adds missing nodes, and only an apply takes any away.";
  terminal.result({ released }, () =>
    released.length > 0
      ? outcome(MARKS.done, formatRef(ref), `Released ${printable(released.map(({ pool }) => pool).join(", "))}`, next)
      : outcome(MARKS.done, formatRef(ref), "Nothing was held"),
  );
  return EXIT.ok;
}
