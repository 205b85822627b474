import type { Operation } from "../schemas/api/bodies.ts";
import type { Action } from "../schemas/api/plan.ts";
import type { Revision } from "../schemas/api/revisions.ts";
import type { Rollout } from "../schemas/api/rollouts.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import type { ApiClient } from "./api.ts";
import type { Skipped } from "./fleet/unreachable.ts";
import type { RolloutPlan } from "./fleet/waves.ts";
import type { OperationResult } from "./track.ts";
import type { FileUpload } from "./upload.ts";

/** What every workflow is given. */
export interface ClientContext {
  api: ApiClient;
  io: IoHost;
  /** Ends the current wait with an `Interrupted` error. The service carries on with what it has accepted. */
  signal?: AbortSignal;
}

/** How the workflows talk to people. They send data, and the host chooses the words. */
export interface IoHost {
  notify(message: IoMessage): void;
  /** Answers a yes-or-no question, or throws if there is no one to ask. */
  requestResponse(request: IoRequest): Promise<boolean>;
}

export type IoMessage =
  /** With `activity`, such as "planning", operations are followed and `progress` comes until the wait ends. */
  | { type: "waitStarted"; activity: string | undefined }
  | { type: "waitEnded" }
  | { type: "progress"; ref: Ref; operation?: Operation }
  | { type: "finished"; ref: Ref }
  | { type: "previewing" }
  | { type: "previewed"; results: OperationResult[] }
  | { type: "submitting" }
  | { type: "uploading"; upload: FileUpload }
  /** Another change came first, so the plan was made again. */
  | { type: "replanned"; ref: Ref; preview: Operation }
  /** The caller may submit, but not approve. Without `ref`, it is about a rollout. */
  | { type: "approverNeeded"; ref?: Ref }
  | { type: "notPruned"; set: string; refs: string[] }
  | { type: "rollingBack"; ref: Ref; revision: Revision }
  | { type: "warning"; text: string }
  | { type: "skipped"; skipped: Skipped[] }
  | { type: "wavesAssigned"; rollout: RolloutPlan }
  | { type: "rolloutSubmitted"; rollout: Rollout }
  | { type: "rolloutProgress"; rollout: Rollout };

export type IoRequest =
  | { type: "apply"; previews: Operation[] }
  | { type: "approveDestructive"; actions: Action[] }
  | { type: "delete" | "orphan"; refs: Ref[] };
