import * as z from "zod";
import type { Risk } from "../../../schemas/api/plan.ts";
import type { Problem } from "../../../schemas/api/problem.ts";
import type { CommonSpec } from "../../../schemas/kinds/controlplane/fields.ts";
import type { Mk8sSpec } from "../../../schemas/kinds/controlplane/mk8s.ts";
import { parseJson } from "../../../schemas/values/json.ts";
import type { Target } from "../../engine/provider.ts";
import type { KubeconfigInfo } from "../../engine/records.ts";
import type { CplnObject, Readiness } from "../../vendors/controlplane/client.ts";
import type { Difference } from "./compare.ts";
import type { CplnLink } from "./links.ts";

export const memoSchema = z.object({
  format: z.literal(1),
  org: z.string(),
  id: z.string().optional(),
  /** When a create went out, until what it made has been seen. */
  askedAt: z.number().optional(),
  /** Slipway has written to a cluster, and has yet to see it ready. */
  awaitsReady: z.boolean().optional(),
  /** A deletion was accepted. The object shows no sign of that until it is gone. */
  deleting: z.boolean().optional(),
  /** A GVC's children whose deletion was approved. They are kept so that the action's key stays the same as they go. */
  doomed: z.array(z.string()).optional(),
  /** The service accounts that may hold a key of this resource's. */
  keyAccounts: z.array(z.string()).optional(),
});
export type CplnMemo = z.infer<typeof memoSchema>;

export type CplnSpec = CommonSpec &
  Partial<Pick<Mk8sSpec, "firewall" | "kubeconfigServiceAccount" | "kubeconfigExpireSeconds">>;
export type CplnTarget = Target<CplnSpec, CplnMemo>;

/** The fields of a spec that are the kind's own, or the same fields of a live object. */
export type Body = Record<string, unknown>;

export interface CplnFacts {
  org: string;
  /** Whatever has the name, ours or not. */
  live: CplnObject | undefined;
  differences: Difference[];
  /** Links whose targets do not exist. */
  deadLinks: CplnLink[];
  /** A GVC's, read when it is to be changed or deleted. */
  children: string[];
  /** What Control Plane refused in a dry run. */
  objections: Problem[];
  /** A cluster's. */
  readiness: Readiness | undefined;
  /** This resource's keys, by service account. An account that does not exist has no entry. */
  keys: Map<string, string[]>;
  /** The service account of the service's own token. */
  ownAccount: string | undefined;
}

export type CplnInput =
  | { do: "create" }
  | { do: "await" }
  | { do: "await-answer" }
  | { do: "mark"; id: string; seen: string | undefined }
  | { do: "unmark" }
  /** The pools that may go, and the risk that must not be passed, whatever has changed since the plan. */
  | { do: "update"; risk: Risk; drops: string[]; hasWorkloads: boolean }
  | { do: "delete"; id: string; children: string[] }
  | { do: "issue-kubeconfig"; account: string; seconds: number; previous: string | undefined }
  | { do: "drop-kubeconfig" }
  | { do: "revoke"; account: string; keys: string[] };

export type CplnInputFor<Verb extends CplnInput["do"]> = Extract<CplnInput, { do: Verb }>;

/** Stored with the kubeconfig in one write, so that the two never disagree on which keys are in use. */
const sourceSchema = z.object({
  clusterId: z.string(),
  account: z.string(),
  seconds: z.number(),
  key: z.string(),
  /** The key before, which copies of the last kubeconfig still hold. */
  previous: z.string().optional(),
});
export type KubeconfigSource = z.infer<typeof sourceSchema>;

export function parseKubeconfigSource(info: KubeconfigInfo | undefined): KubeconfigSource | undefined {
  return info && sourceSchema.safeParse(parseJson(info.source)).data;
}
