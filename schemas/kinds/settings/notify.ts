import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, problemAt, rule } from "../../values/check.ts";
import { isSame } from "../../values/diff.ts";
import { listAt, type Path, valueAt } from "../../values/path.ts";
import { secretSchema } from "../fields.ts";
import { entries, where } from "./fields.ts";

export const RECEIVER_TYPES = ["webhook", "slack", "pagerduty"] as const;

export const EVENTS = [
  "Failed",
  "Degraded",
  "Drifted",
  "AwaitingApproval",
  "Expiring",
  "Halted",
  "AwaitingPromotion",
  "BreakGlass",
  "WindowOverridden",
  "Healing",
] as const;
export type NotifyEvent = (typeof EVENTS)[number];

const SECRET_FIELDS = ["url", "routingKey", "signingKey"] as const;
export type SecretField = (typeof SECRET_FIELDS)[number];

/** What each secret has to be. An inline one is checked with its file, and a stored one when it is used. */
export const SECRET_FORMS: Record<SecretField, { what: string; fits(text: string): boolean }> = {
  url: { what: "an http or https URL", fits: (text) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text) },
  routingKey: { what: "a PagerDuty integration key", fits: (text) => /^[\w-]+$/.test(text) },
  signingKey: {
    what: "whsec_ followed by at least 24 bytes in base64",
    fits: (text) => /^(whsec_)?[A-Za-z0-9+/]{32,}={0,2}$/.test(text),
  },
};

const routeSchema = closed({
  to: z.enum(RECEIVER_TYPES).describe("The type of receiver."),
  url: secretSchema.optional().describe("Where to send messages. For pagerduty, the default is its Events API."),
  routingKey: secretSchema.optional().describe("For pagerduty: the integration key."),
  signingKey: secretSchema
    .optional()
    .describe("For a webhook: a shared whsec_ key. Without one, the service signs with its own Ed25519 key."),
  where,
  events: z.array(z.enum(EVENTS)).min(1).optional().describe("Only these events. The default is all."),
}).check(rule(checkRoute));
export type NotifyRoute = z.infer<typeof routeSchema>;

export const notifySchema = entries(routeSchema, "Who is told of what.").check(rule(checkSigningKeys));

export function notifySecrets(routes: NotifyRoute[] = []): Path[] {
  return routes.flatMap((_route, index) => SECRET_FIELDS.map((field) => ["notify", index, field]));
}

function checkRoute(route: unknown): FieldProblem[] {
  const to = RECEIVER_TYPES.find((type) => type === valueAt(route, ["to"]));
  if (to === undefined) return [];
  const required = to === "pagerduty" ? "routingKey" : "url";
  const owners = { url: to, routingKey: "pagerduty", signingKey: "webhook" };
  return SECRET_FIELDS.flatMap((field) => {
    const value = valueAt(route, [field]);
    const { what, fits } = SECRET_FORMS[field];
    const remedy = `Give ${what}, or { secretRef: NAME } for a stored one.`;
    if (value === undefined) return field === required ? problemAt([field], `is required for ${to}`, remedy) : [];
    if (owners[field] !== to) return problemAt([field], `is only for ${owners[field]}`, "Remove it.");
    return typeof value === "string" && !fits(value.trim()) ? problemAt([field], `is not ${what}`, remedy) : [];
  });
}

/** Routes to one URL share its messages, so they have to share the key. */
function checkSigningKeys(routes: unknown): FieldProblem[] {
  const all = listAt(routes, []);
  return all.flatMap((route, index) => {
    const shares = (field: string, other: unknown): boolean => isSame(valueAt(route, [field]), valueAt(other, [field]));
    const first = all.findIndex((other) => shares("to", other) && shares("url", other));
    if (shares("signingKey", all[first])) return [];
    return problemAt([index, "signingKey"], `differs from that of notify[${first}], with the same url`, "Use one key.");
  });
}
