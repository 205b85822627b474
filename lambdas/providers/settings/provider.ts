import * as z from "zod";
import type { Settings } from "../../../schemas/kinds/settings/kind.ts";
import { isSame } from "../../../schemas/values/diff.ts";
import { accessTasks } from "../../engine/access/remove.ts";
import type { Ports } from "../../engine/ports.ts";
import { DONE, observeEach, type Provider } from "../../engine/provider.ts";
import { IN_FORCE, settingsIn } from "../../engine/settings.ts";
import { type Breaches, findBreaches } from "./breaches.ts";
import { planSettings, type SettingsInput } from "./plan.ts";

const memoSchema = z.object({ format: z.literal(1) });

interface Facts extends Breaches {
  inForce: Settings | undefined;
}

/** What it manages is the service's own record of the settings in force. */
export function settingsProvider(ports: Ports): Provider<Settings, z.infer<typeof memoSchema>, Facts, SettingsInput> {
  return {
    memoSchema,
    observe: (targets) =>
      observeEach(targets, async ({ goal }) => {
        const inForce = (await settingsIn(ports).get(IN_FORCE))?.spec;
        const newRules = goal.spec?.rules?.filter((rule) => !inForce?.rules?.some((old) => isSame(old, rule)));
        const facts = { inForce, ...(await findBreaches(ports, newRules ?? [])) };
        return { presence: inForce ? "present" : "absent", facts };
      }),
    plan: ({ goal }, { inForce, ...breaches }) => ({
      ...breaches,
      stages: [{ actions: planSettings(inForce, goal.spec), concurrency: 1 }],
      memo: { format: 1 },
      outputs: {},
    }),
    actor: () => ({
      async act({ spec }) {
        await settingsIn(ports).update(IN_FORCE, (stored) => (isSame(stored?.spec, spec) ? stored : spec && { spec }));
        // Access whose grant has gone need not wait for the next sweep.
        for (const rest of await accessTasks(ports)) await ports.workflows.startSweep({ rest });
        return DONE;
      },
    }),
  };
}
