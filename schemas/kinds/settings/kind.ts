import * as z from "zod";
import { closed, saying } from "../../values/check.ts";
import type { KindDefinition, Starter } from "../definition.ts";
import { approvalShape } from "./approvals.ts";
import { notifySchema, notifySecrets } from "./notify.ts";
import { rulesSchema } from "./rules.ts";
import { teamsSchema } from "./teams.ts";
import { windowsSchema } from "./windows.ts";

export const SETTINGS = { kind: "Settings", name: "default" } as const;

function specSchema(isKind: (word: string) => boolean) {
  return closed({
    notify: notifySchema,
    windows: windowsSchema,
    rules: rulesSchema(isKind),
    ...approvalShape,
    teams: teamsSchema,
  });
}
export type Settings = z.infer<ReturnType<typeof specSchema>>;

const starter: Starter = {
  summary: "What belongs to the whole service: rules, windows, approvals, notifications and teams.",
  name: SETTINGS.name,
  spec: () => `
  rules:
    - name: prod-is-ha
      kind: doks
      where: env=prod
      require: has(spec.ha) && spec.ha
      message: Production needs an HA control plane.
  # Disruptive changes wait for Saturday night.
  # windows: [{ where: env=prod, opens: "0 2 * * SAT", for: 4h, timeZone: Europe/Berlin }]
  # They need approval too.
  # approvals: [{ where: env=prod, from: disruptive }]
  # Store the URL first, with: slipway secret set slack
  # notify: [{ to: slack, url: { secretRef: slack }, where: env=prod }]`,
};

export function settingsKind(isKind: (word: string) => boolean) {
  return {
    shortName: "settings",
    title: "service settings",
    worker: undefined,
    spec: specSchema(isKind),
    name: z
      .string()
      .refine(
        (name): boolean => name === SETTINGS.name,
        saying("is not default", 'A service has one, named "default".'),
      ),
    starter,
    secretFields: ({ notify }) => notifySecrets(notify),
  } satisfies KindDefinition<Settings>;
}
