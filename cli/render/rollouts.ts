import type { Pace, Rollout } from "../../schemas/api/rollouts.ts";
import type { Candidate, Wave } from "../../schemas/api/waves.ts";
import { count } from "../../schemas/values/words.ts";
import { renderFailure } from "./failure.ts";
import { hint, withHints } from "./hints.ts";
import { headings, table } from "./table.ts";
import { bold, duration, indent, lines, MARKS, oneLine, outcome, printable, time } from "./text.ts";

export function renderWaves(waves: Wave<Candidate>[], { soak, waves: selectors }: Pace): string {
  const rows = waves.map(({ selector, members }, index) => [
    `${index + 1}.`,
    selector,
    members.map(({ ref, upToDate }) => (upToDate ? `${ref} (only checked)` : ref)).join(", "),
  ]);
  const empty = selectors.filter((each) => !waves.some(({ selector }) => selector === each));
  const dropped = empty.length > 0 ? `Left out, as they are empty: ${empty.join(", ")}` : "";
  const terms = soak === "0s" ? "each has to be Ready" : `each has to stay Ready for ${soak}`;
  return lines(`${bold("Waves:")} ${terms}.`, indent(table(rows)), indent(dropped));
}

export function renderRollouts(rollouts: Rollout[], now: number): string {
  if (rollouts.length === 0) return `There are no rollouts. Start one with: ${hint("apply --waves")}`;
  const rows = printable(rollouts).map(({ id, state, wavesDone, waves, createdAt, message }) => [
    id,
    state,
    `${wavesDone}/${waves.length}`,
    duration(now - Date.parse(createdAt)),
    oneLine(message),
  ]);
  return table([headings("id", "state", "waves", "age", "message"), ...rows]);
}

/** `Wave 2 of 3 (25%): 1 of 4 Ready` */
export function renderRolloutProgress(rollout: Rollout): string {
  const { message, soakEndsAt } = printable(rollout);
  return `Wave ${describeWave(rollout)}: ${message}${soakEndsAt ? ` until ${time(soakEndsAt)}` : ""}`;
}

export function renderRolloutResult(rollout: Rollout): string {
  const { id, state, message, failure, waves, wavesDone } = printable(rollout);
  const expiresAt = rollout.expiresAt && time(rollout.expiresAt);
  const wave = describeWave(rollout);
  const say = (mark: string, text: string, next?: string): string => outcome(mark, id, text, next);

  switch (state) {
    case "Succeeded":
      return say(MARKS.done, `${message}.`);
    case "Running":
      return say(MARKS.done, "Accepted.", `To follow it: ${hint(`rollout watch ${id}`)}`);
    case "AwaitingApproval":
      return say(MARKS.attention, `${message}.`, `To approve them by ${expiresAt}: ${hint(`rollout approve ${id}`)}`);
    case "Paused":
      return say(MARKS.attention, `${message}.`, `It goes on after ${hint("resume")}, or when the pause ends.`);
    case "Cancelled":
      return say(MARKS.attention, `${message}, at wave ${wave}.`, failure && withHints(failure.remedy));
    case "Halted": {
      const untouched = waves.slice(wavesDone + 1).reduce((sum, { size }) => sum + size, 0);
      const later = untouched > 0 ? ` Untouched in later waves: ${count(untouched, "resource")}.` : "";
      return lines(say(MARKS.failed, `Halted at wave ${wave}.${later}`), failure && renderFailure(failure));
    }
  }
}

function describeWave({ waves, wavesDone }: Rollout): string {
  return `${wavesDone + 1} of ${waves.length} (${printable(waves[wavesDone]?.selector)})`;
}
