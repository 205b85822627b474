import type { KubeObject } from "../objects.ts";
import { type Selector, selects } from "../selectors.ts";
import type { ObjectStore } from "../store.ts";
import { isReady } from "./pods.ts";

export interface BudgetSpec {
  selector?: Selector;
  minAvailable?: number | string;
  maxUnavailable?: number | string;
}

export function covers({ spec }: KubeObject<BudgetSpec>, pod: KubeObject): boolean {
  return spec?.selector !== undefined && selects(spec.selector, pod.metadata.labels);
}

export function countDisruptions(store: ObjectStore): void {
  for (const budget of store.list<BudgetSpec>("PodDisruptionBudget")) {
    const pods = store.list("Pod", budget.metadata.namespace).filter((pod) => covers(budget, pod));
    const count = (amount: number | string): number =>
      typeof amount === "number" ? amount : Math.ceil((Number.parseInt(amount, 10) * pods.length) / 100);
    const { minAvailable = 0, maxUnavailable } = budget.spec ?? {};
    const desiredHealthy =
      maxUnavailable === undefined ? count(minAvailable) : Math.max(0, pods.length - count(maxUnavailable));
    const currentHealthy = pods.filter(isReady).length;
    const status = {
      observedGeneration: budget.metadata.generation,
      expectedPods: pods.length,
      currentHealthy,
      desiredHealthy,
      disruptionsAllowed: Math.max(0, currentHealthy - desiredHealthy),
    };
    store.put("PodDisruptionBudget", { ...budget, status });
  }
}
