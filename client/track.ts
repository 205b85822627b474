import pLimit from "p-limit";
import { toFailure } from "../cli/errors.ts";
import type { Connected } from "../cli/service/connect.ts";
import { showProgress } from "../cli/terminal/progress.ts";
import type { Outcome } from "../cli/work/outcome.ts";
import type { Operation } from "../schemas/api/bodies.ts";
import type { SourcedResource } from "../schemas/formats/index.ts";
import { formatRef, type Ref } from "../schemas/kinds/registry.ts";
import { parsePath } from "../schemas/values/path.ts";
import { follow, type Watcher } from "./follow.ts";
import { type InterruptMessage, interruptible, type Standing, stillWorking } from "./interruption.ts";

export interface Reporter extends Watcher {
  say(text: string): void;
}

/** One request that starts an operation. */
export interface Job {
  ref: Ref;
  /** Finds the service's complaints about fields in the author's file. */
  locate?: SourcedResource["locate"] | undefined;
  /** The resources whose jobs have to be started before this one. */
  after?: string[] | undefined;
  start(reporter: Reporter): Promise<Operation>;
}

interface Tracking {
  /** What a resource is doing until its operation has steps. */
  label: string;
  /** How much of a job counts towards the bound: changes are all to be accepted at once, while checks take turns. */
  bound: "start" | "whole";
  wait?: boolean;
  /** The jobs that the caller means to run after these. */
  later?: Job[];
  /** What to say on Ctrl-C, if the jobs are not changes or checks. */
  interruptMessage?(standing: Standing): InterruptMessage;
}

export const AT_ONCE = 8;

/** Runs jobs side by side and shows their progress. One that fails does not stop the others. */
export async function track(connected: Connected, jobs: Job[], tracking: Tracking): Promise<Outcome[]> {
  const { label, bound, wait = true, later = [], interruptMessage = stillWorking } = tracking;
  const limit = pLimit(AT_ONCE);
  const progress = showProgress(connected.terminal, label);
  const stages = new Map<Job, keyof Standing>([...jobs, ...later].map((job) => [job, "unsent"]));
  const at = (stage: keyof Standing): string[] =>
    [...stages].flatMap(([job, reached]) => (reached === stage ? [formatRef(job.ref)] : []));

  const start = async (job: Job, reporter: Reporter): Promise<Operation> => {
    reporter.signal.throwIfAborted();
    stages.set(job, "unanswered");
    const operation = await job.start(reporter);
    stages.set(job, "running");
    return operation;
  };

  const starts = new Map<string, Promise<Operation>>();
  const startInOrder = (job: Job, reporter: Reporter): Promise<Operation> => {
    // By the next tick, every job has put its promise in the map.
    const earlier = Promise.resolve().then(() => Promise.allSettled((job.after ?? []).map((ref) => starts.get(ref))));
    const started = earlier.then(() => limit(start, job, reporter));
    starts.set(formatRef(job.ref), started);
    return started;
  };

  const runJob = async (job: Job, signal: AbortSignal): Promise<Outcome> => {
    const reporter: Reporter = {
      signal,
      say: (text) => progress.say(text),
      onUpdate: (operation) => progress.update(job.ref, operation),
    };
    try {
      progress.update(job.ref);
      const started = await (bound === "start" ? startInOrder : start)(job, reporter);
      return located(wait ? await follow(connected.api, started, reporter) : started, job);
    } catch (error) {
      const failure = toFailure(error);
      return located({ resource: job.ref, state: "Failed", message: failure.message, failure }, job);
    } finally {
      // Without waiting, it was accepted and goes on.
      if (wait || stages.get(job) !== "running") stages.delete(job);
      progress.finish(job.ref);
    }
  };

  try {
    return await interruptible(
      (signal) =>
        Promise.all(jobs.map((job) => (bound === "whole" ? limit(runJob, job, signal) : runJob(job, signal)))),
      () => interruptMessage({ running: at("running"), unanswered: at("unanswered"), unsent: at("unsent") }),
    );
  } finally {
    limit.clearQueue();
    progress.close();
  }
}

function located(outcome: Outcome, { locate }: Job): Outcome {
  if (!locate || !outcome.failure?.problems) return outcome;
  const problems = outcome.failure.problems.map((problem) => ({
    ...problem,
    ...locate(parsePath(problem.field ?? "")),
  }));
  return { ...outcome, failure: { ...outcome.failure, problems } };
}
