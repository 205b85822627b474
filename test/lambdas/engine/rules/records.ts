import type { PlannedAction, ProviderPlan } from "../../../../lambdas/engine/provider.ts";
import type { Desired, OperationRecord, ResourceRecord } from "../../../../lambdas/engine/records.ts";

// Builders for the tables of the pure rules.

export const action = (key: string, fields: Partial<PlannedAction> = {}): PlannedAction => ({
  key,
  summary: key,
  risk: "safe",
  changes: [],
  input: undefined,
  timeoutSeconds: 60,
  ...fields,
});

export const safe = action("safe");
export const disruptive = action("disruptive", { risk: "disruptive" });
export const destructive = action("destructive", { risk: "destructive" });
export const upkeep = action("upkeep", { upkeep: true });

export const plan = (stages: PlannedAction[][], fields: Partial<ProviderPlan> = {}): ProviderPlan => ({
  stages: stages.map((actions) => ({ actions })),
  memo: {},
  outputs: {},
  ...fields,
});

export const desired = (fields: Partial<Desired> = {}): Desired => ({
  intent: "apply",
  revision: "r1",
  labels: {},
  policy: { drift: "repair", protect: false },
  ...fields,
});

/** Ready at its first generation, unless `fields` say otherwise. */
export const resource = (fields: Partial<ResourceRecord> = {}): ResourceRecord => ({
  kind: "DigitalOceanCluster",
  name: "staging",
  uid: "u1",
  createdAt: 0,
  generation: 1,
  desired: desired(),
  applied: { generation: 1, revision: "r1" },
  status: { phase: "Ready", generation: 1, message: "Up to date" },
  outputs: {},
  ...fields,
});

export const operation = (type: OperationRecord["type"], generation = 1, fields = {}): OperationRecord => ({
  id: "op",
  type,
  preview: false,
  resource: { kind: "DigitalOceanCluster", name: "staging", uid: "u1", generation },
  desired: desired({ revision: `r${generation}` }),
  requestedBy: "someone",
  createdAt: 0,
  steps: [],
  ...fields,
});
