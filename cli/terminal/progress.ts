import type { Operation } from "../../schemas/api/bodies.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { type Activity, renderFinishedSteps, renderLiveProgress, renderStepLine } from "../render/progress.ts";
import type { Region } from "./region.ts";
import type { Terminal } from "./terminal.ts";

export interface ProgressDisplay {
  /** Work on a resource has begun, or its operation has been read again. */
  update(ref: Ref, operation?: Operation): void;
  finish(ref: Ref): void;
  /** Prints text without disturbing the display. */
  say(text: string): void;
  close(): void;
}

/** `label` is what a resource is said to be doing until its operation has steps. */
export function showProgress(terminal: Terminal, label: string): ProgressDisplay {
  return terminal.canRedraw ? new LiveProgress(terminal, label) : new LineProgress(terminal);
}

const FRAME_MS = 100;

/** Redraws what is under way, and leaves the steps of each finished resource above it. */
class LiveProgress implements ProgressDisplay {
  private readonly active = new Map<string, Activity>();
  private region: Region | undefined;
  private readonly timer = setInterval(() => this.draw(), FRAME_MS);
  private frame = 0;

  constructor(
    private readonly terminal: Terminal,
    private readonly label: string,
  ) {
    // Its libraries are slow to load, and most commands draw nothing.
    void import("./region.ts").then(({ regionOf }) => {
      this.region = regionOf(terminal);
    });
  }

  update(ref: Ref, operation?: Operation): void {
    const startedAt = this.active.get(formatRef(ref))?.startedAt ?? Date.now();
    this.active.set(formatRef(ref), { ref, label: this.label, startedAt, steps: stepsOf(operation) });
  }

  finish(ref: Ref): void {
    const activity = this.active.get(formatRef(ref));
    this.active.delete(formatRef(ref));
    if (activity?.steps.length) this.say(renderFinishedSteps(activity));
  }

  say(text: string): void {
    this.region?.clear();
    this.terminal.say(text);
  }

  close(): void {
    clearInterval(this.timer);
    this.region?.clear();
    this.region?.done();
  }

  private draw(): void {
    const view = { frame: this.frame++, now: Date.now() };
    this.region?.draw((height) => renderLiveProgress([...this.active.values()], { ...view, height }));
  }
}

/** Prints a line whenever a step changes, for logs. */
class LineProgress implements ProgressDisplay {
  private readonly lastLines = new Map<string, string>();

  constructor(private readonly terminal: Terminal) {}

  update(ref: Ref, operation?: Operation): void {
    for (const step of stepsOf(operation).filter(({ state }) => state !== "pending")) {
      const id = `${formatRef(ref)} ${step.key}`;
      const line = renderStepLine(ref, step);
      if (this.lastLines.get(id) !== line) this.say(line);
      this.lastLines.set(id, line);
    }
  }

  say(text: string): void {
    this.terminal.say(text);
  }

  finish(): void {}
  close(): void {}
}

function stepsOf(operation: Operation | undefined): Operation["steps"] {
  return !operation || operation.state === "AwaitingApproval" ? [] : operation.steps;
}
