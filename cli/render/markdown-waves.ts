import type { RolloutPlan } from "../../client/fleet/waves.ts";
import { termsOfWave, titleOfWave } from "../../schemas/values/words.ts";
import { code, names, paragraphs, row } from "./markup.ts";
import { lines } from "./text.ts";

/** A policy's 20 waves may have 20 steps each, and the comment needs its room for the plans. */
const MOST_ROWS = 20;
const MOST_IN_ROW = 15;

export function renderWavesTable({ waves, replaces }: RolloutPlan): string {
  const rows = waves.slice(0, MOST_ROWS).map((wave, index) => {
    const changing = wave.members.flatMap(({ ref, upToDate }) => (upToDate ? [] : ref));
    const checked = wave.members.length - changing.length;
    return row(
      String(index + 1),
      code(titleOfWave(wave)),
      termsOfWave(wave),
      names(changing, MOST_IN_ROW),
      String(checked || ""),
    );
  });
  const verb = waves.length > 0 ? "takes the place of" : "cancels";
  return paragraphs(
    replaces.length > 0 && `> [!IMPORTANT]\n> This ${verb} rollout ${names(replaces)}.`,
    waves.length > 0 &&
      lines(row("Wave", "Takes", "Terms", "Changes", "Only checked"), row("--:", "---", "---", "---", "--:"), ...rows),
    waves.length > MOST_ROWS && `And ${waves.length - MOST_ROWS} more waves.`,
  );
}
