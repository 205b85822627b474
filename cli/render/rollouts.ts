import type { RolloutPlan } from "../../client/fleet/waves.ts";
import { isPolicy, type Rollout } from "../../schemas/api/rollouts.ts";
import { count, listSome, termsOfWave, titleOfWave } from "../../schemas/values/words.ts";
import type { Candidate, Wave } from "../../schemas/waves/model.ts";
import { renderFailure } from "./failure.ts";
import { hint, withHints } from "./hints.ts";
import { headings, table } from "./table.ts";
import { bold, duration, indent, lines, MARKS, oneLine, outcome, printable, time } from "./text.ts";

const MOST_CHECKED = 2;

export function renderWaves({ waves, pace, replaces }: RolloutPlan): string {
  const replacing = printable(replaces).map((id) =>
    waves.length > 0
      ? `This takes the place of rollout ${id}.`
      : `This cancels rollout ${id}, whose changes the files take back.`,
  );
  if (waves.length === 0) return lines(...replacing);
  const terms = (wave: Wave<Candidate>): string[] => (waves.some(termsOfWave) ? [termsOfWave(wave)] : []);
  const rows = waves.map((wave, index) => [`${index + 1}.`, titleOfWave(wave), ...terms(wave), membersOf(wave)]);
  const empty = isPolicy(pace.waves)
    ? []
    : pace.waves.filter((each) => !waves.some(({ selector }) => selector === each));
  const dropped = empty.length > 0 ? `Left out, as they are empty: ${empty.join(", ")}` : "";
  return lines(
    `${bold("Waves:")} each has to be Ready before the next.`,
    indent(table(rows)),
    indent(dropped),
    ...replacing,
  );
}

function membersOf({ members }: Wave<Candidate>): string {
  const refs = (isChecked: boolean): string[] =>
    members.flatMap(({ ref, upToDate }) => (upToDate === isChecked ? ref : []));
  const checked = refs(true).length > 0 && `(only checked: ${listSome(refs(true), MOST_CHECKED)})`;
  return [refs(false).join(", "), checked].filter(Boolean).join(" ");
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
    case "AwaitingPromotion":
      return say(MARKS.attention, `Wave ${wave} waits at its gate.`, `To open it: ${hint(`rollout promote ${id}`)}`);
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
  const wave = waves[wavesDone];
  return `${wavesDone + 1} of ${waves.length} (${wave && titleOfWave(wave)})`;
}
