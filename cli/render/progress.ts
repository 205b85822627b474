import type { Step } from "../../schemas/api/bodies.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { bold, cyan, dim, duration, indent, lines, MARKS, oneLine, onHost, printable } from "./text.ts";

/** The work on one resource. */
export interface Activity {
  ref: Ref;
  label: string;
  startedAt: number;
  steps: Step[];
}

interface View {
  frame: number;
  now: number;
  height: number;
}

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const STATES_BY_PRIORITY: Step["state"][] = ["failed", "running", "pending", "done"];
const MOST_STEPS_LISTED = 40;

/** One frame of the live display, in at most `height` lines. */
export function renderLiveProgress(activities: Activity[], { frame, now, height }: View): string[] {
  const spinner = cyan(SPINNER.charAt(frame % SPINNER.length));
  const shown = activities.length > height ? activities.slice(0, height - 1) : activities;
  const stepsEach = Math.floor(height / activities.length) - 1;
  const board = shown.flatMap(({ ref, label, startedAt, steps }) => {
    const done = steps.filter(({ state }) => state === "done").length;
    const status = steps.length === 0 ? label : `${done} of ${steps.length} done`;
    const header = `${spinner} ${bold(formatRef(ref))} ${dim(`${status} · ${duration(now - startedAt)}`)}`;
    return [header, ...renderSteps(steps, stepsEach, spinner).map((line) => indent(line))];
  });
  return shown === activities ? board : [...board, dim(`… and ${activities.length - shown.length} more`)];
}

export function renderFinishedSteps({ ref, steps }: Activity): string {
  return lines(bold(formatRef(ref)), indent(renderStepList(steps)));
}

export function renderStepList(steps: Step[]): string {
  return lines(...renderSteps(steps, MOST_STEPS_LISTED, cyan("▸")));
}

export function renderStepLine(ref: Ref, step: Step): string {
  return `${formatRef(ref)}  ${step.state.padEnd("running".length)}  ${describeStep(step)}`;
}

/** In their own order, but if there is no room for all, those that matter most. */
function renderSteps(steps: Step[], room: number, spinner: string): string[] {
  if (room <= 0) return [];
  const marks = { pending: dim("·"), running: spinner, done: MARKS.done, failed: MARKS.failed };
  const render = (step: Step): string => `${marks[step.state]} ${describeStep(step)}`;
  if (steps.length <= room) return steps.map(render);
  const ranked = STATES_BY_PRIORITY.flatMap((state) => steps.filter((step) => step.state === state));
  const kept = new Set(ranked.slice(0, room - 1));
  return [...steps.filter((step) => kept.has(step)).map(render), dim(`… and ${steps.length - kept.size} more`)];
}

export function describeStep(step: Step): string {
  const { host, summary, note } = printable(step);
  return `${onHost(host, oneLine(summary))}${note ? dim(` · ${oneLine(note)}`) : ""}`;
}
