import { randomBytes } from "node:crypto";
import { SECOND } from "../../../../lambdas/engine/clock.ts";
import { valueAt } from "../../../../schemas/values/path.ts";
import { ok, type SimulatedReply } from "../../reply.ts";
import { type BudgetSpec, covers } from "../controllers/budgets.ts";
import { isReady } from "../controllers/pods.ts";
import { builtIn } from "../kinds.ts";
import { mergePatch, timestamp } from "../objects.ts";
import { type Call, existing } from "./call.ts";
import { refusal } from "./refusals.ts";
import { update } from "./writes.ts";

const TOKEN_SECONDS = { least: 600, usual: 3600 };

export function scale(call: Call): SimulatedReply {
  const live = existing(call);
  const replicas = valueAt(call.body, ["spec", "replicas"]);
  if (call.method !== "GET") update(call, live, mergePatch(live, { spec: { replicas } }));
  const { metadata, spec, status } = existing(call);
  const { name, namespace, uid, resourceVersion } = metadata;
  return ok({
    kind: "Scale",
    apiVersion: "autoscaling/v1",
    metadata: { name, namespace, uid, resourceVersion },
    spec: { replicas: spec?.replicas },
    status: { replicas: status?.replicas ?? 0 },
  });
}

export function evict(call: Call): SimulatedReply {
  const { store, namespace } = call;
  const pod = existing(call);
  const budget = store.list<BudgetSpec>("PodDisruptionBudget", namespace).find((budget) => covers(budget, pod));
  if (budget && isReady(pod) && !budget.status?.disruptionsAllowed)
    throw refusal(429, "TooManyRequests", "Cannot evict pod as it would violate the pod's disruption budget.");
  if (!call.query.dryRun) store.delete("Pod", pod);
  return { status: 201, body: { kind: "Status", apiVersion: "v1", metadata: {}, status: "Success", code: 201 } };
}

/** A token has the shape and the claims of a JWT, but it is looked up and not verified. */
export function requestToken(call: Call): SimulatedReply {
  const { store, namespace, name, body } = call;
  const expirationSeconds = Number(valueAt(body, ["spec", "expirationSeconds"]) ?? TOKEN_SECONDS.usual);
  if (expirationSeconds < TOKEN_SECONDS.least) {
    const why = `Invalid value: ${expirationSeconds}: may not specify a duration less than 10 minutes`;
    throw refusal(422, "Invalid", `TokenRequest.authentication.k8s.io "" is invalid: spec.expirationSeconds: ${why}`);
  }
  const bound = valueAt(body, ["spec", "boundObjectRef"]) as { kind: string; name: string } | undefined;
  const holders = [call, ...(bound ? [{ ...call, type: builtIn(bound.kind), name: bound.name }] : [])].map(existing);
  const expiresAt = store.now() + expirationSeconds * SECOND;
  const user = {
    name: `system:serviceaccount:${namespace}:${name}`,
    groups: ["system:serviceaccounts", `system:serviceaccounts:${namespace}`],
  };
  const parts = [{ alg: "none" }, { sub: user.name, exp: Math.floor(expiresAt / SECOND) }];
  const bytes = [...parts.map((part) => Buffer.from(JSON.stringify(part))), randomBytes(24)];
  const token = bytes.map((part) => part.toString("base64url")).join(".");
  store.state.tokens[token] = { user, expiresAt, boundTo: holders.flatMap(({ metadata }) => metadata.uid ?? []) };
  const reply = { spec: { expirationSeconds }, status: { token, expirationTimestamp: timestamp(expiresAt) } };
  const identity = { kind: "TokenRequest", apiVersion: "authentication.k8s.io/v1", metadata: { name, namespace } };
  return { status: 201, body: { ...identity, ...reply } };
}
