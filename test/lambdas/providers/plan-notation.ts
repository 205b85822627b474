const RISK_MARKS = { safe: "", disruptive: "~", destructive: "!" };

export const actionsOf = (plan) => plan.stages.flatMap(({ actions }) => actions);

/**
 * Writes each stage as a line of its actions' keys, with `#` for a digest. `~` marks a disruptive action and `!` a
 * destructive one. The flags that the engine acts on follow in brackets.
 */
export function stagesOf(plan): string[] {
  const describe = (action) =>
    action.key.replace(/\b[0-9a-f]{8,}\b/g, "#") +
    RISK_MARKS[action.risk] +
    ["upkeep", "adopts", "replaces"].map((flag) => (action[flag] ? ` (${flag})` : "")).join("");
  return plan.stages.map(({ actions }) => actions.map(describe).join(", ")).filter(Boolean);
}

export const refusalsOf = (plan): string[] =>
  (plan.refusals ?? []).map(({ field, message }) => (field ? `${field}: ${message}` : message));

/** The keys that an approval of this plan would name. */
export const approvalOf = (plan): string[] =>
  actionsOf(plan).flatMap(({ key, risk }) => (risk === "destructive" ? [key] : []));
