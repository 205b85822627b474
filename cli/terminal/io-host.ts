import type { IoHost, IoMessage, IoRequest } from "../../client/io.ts";
import { planOf } from "../../client/previews.ts";
import { hasSucceeded, type OperationResult } from "../../client/track.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { countToApprove } from "../../schemas/values/words.ts";
import { renderPlan, renderSkipped, renderTotalCost, renderTotals } from "../render/plan.ts";
import { renderRolloutProgress, renderWaves } from "../render/rollouts.ts";
import { lines, MARKS, mebibytes, oneLine, printable, yellow } from "../render/text.ts";
import { type ProgressDisplay, showProgress } from "./progress.ts";
import { ask } from "./prompts.ts";
import { catchStopRequest, type StopRequest } from "./signals.ts";
import type { Terminal } from "./terminal.ts";

/** Shows the client's messages, asks its questions, and turns Ctrl-C during a wait into its signal. */
export class TerminalIoHost implements IoHost {
  private readonly interrupt = new AbortController();
  readonly signal = this.interrupt.signal;
  private stopRequest: StopRequest | undefined;
  private progress: ProgressDisplay | undefined;
  private lastRolloutLine = "";

  constructor(private readonly terminal: Terminal) {}

  requestResponse(request: IoRequest): Promise<boolean> {
    return ask(this.terminal, renderQuestion(request));
  }

  notify(message: IoMessage): void {
    switch (message.type) {
      case "waitStarted":
        this.stopRequest = catchStopRequest();
        void this.stopRequest.requested.then(() => this.interrupt.abort());
        if (message.activity) this.progress = showProgress(this.terminal, message.activity);
        break;
      case "waitEnded":
        this.stopRequest?.release();
        this.progress?.close();
        this.progress = undefined;
        break;
      case "progress":
        this.progress?.update(message.ref, message.operation);
        break;
      case "finished":
        this.progress?.finish(message.ref);
        break;
      case "rolloutProgress": {
        const line = renderRolloutProgress(message.rollout);
        if (line !== this.lastRolloutLine) this.terminal.say(line);
        this.lastRolloutLine = line;
        break;
      }
      case "skipped":
        this.terminal.warn(renderSkipped(message.skipped));
        break;
      default:
        for (const text of renderMessage(message)) (this.progress ?? this.terminal).say(text);
    }
  }
}

function renderQuestion(request: IoRequest): string {
  switch (request.type) {
    case "apply":
      return "Apply this plan?";
    case "approveDestructive":
      return `Approve its ${countToApprove(request.actions)} too?`;
    case "delete":
      return `Destroy ${request.refs.map(formatRef).join(", ")} for good?`;
    case "orphan":
      return `Stop managing ${request.refs.map(formatRef).join(", ")}, and destroy nothing?`;
  }
}

type TextMessage = Exclude<
  IoMessage,
  { type: "waitStarted" | "waitEnded" | "progress" | "finished" | "rolloutProgress" | "skipped" }
>;

function renderMessage(message: TextMessage): string[] {
  switch (message.type) {
    case "previewing":
    case "submitting":
      return [""];
    case "previewed":
      return renderPreviews(message.results);
    case "uploading":
      return [`Uploading ${printable(message.upload.path)} (${mebibytes(message.upload.size)})`];
    case "replanned":
      return ["Another change came first, so this is the plan now:", renderPlan(message.ref, planOf(message.preview))];
    case "approverNeeded": {
      const subject = message.ref ? formatRef(message.ref) : "It";
      return [`${subject} is submitted, but someone with the approver managed policy has to approve it.`];
    }
    case "notPruned": {
      const { set, refs } = message;
      return [`${MARKS.attention} In set ${set}, but in no file: ${refs.join(", ")}. --prune would delete them.`];
    }
    case "rollingBack": {
      const { number, submittedBy, submittedAt } = message.revision;
      const origin = `from ${oneLine(submittedBy)} at ${submittedAt}`;
      return [printable(`Rolling ${formatRef(message.ref)} back to revision ${number}, ${origin}.`)];
    }
    case "warning":
      return [`${yellow("warning:")} ${printable(message.text)}`];
    case "wavesAssigned":
      return ["", renderWaves(message.rollout)];
    case "rolloutSubmitted":
      return [`The service carries ${message.rollout.id} out, also if you stop watching.`];
  }
}

function renderPreviews(results: OperationResult[]): string[] {
  const previews = results.filter(hasSucceeded);
  const each = previews.map((preview) => `${renderPlan(preview.resource, planOf(preview), preview.leftTo)}\n`);
  const plans = previews.map(planOf);
  return previews.length === results.length ? [...each, lines(renderTotals(plans), renderTotalCost(plans))] : each;
}
