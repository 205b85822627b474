import * as z from "zod";
import { closed, saying } from "../../values/check.ts";
import type { KindDefinition } from "../definition.ts";
import { notifySchema, notifySecrets } from "./notify.ts";
import { teamsSchema } from "./teams.ts";

export const SETTINGS = { kind: "Settings", name: "default" } as const;

const specSchema = closed({
  notify: notifySchema,
  teams: teamsSchema,
});
export type Settings = z.infer<typeof specSchema>;

export const settingsKind = {
  shortName: "settings",
  title: "service settings",
  worker: undefined,
  spec: specSchema,
  name: z.string().refine((name) => name === SETTINGS.name, saying("is not default", 'Name it "default".')),
  starter: {
    summary: "What belongs to the whole service.",
    spec: () => `
  teams: []`,
  },
  secretFields: ({ notify }) => notifySecrets(notify),
} satisfies KindDefinition<Settings>;
