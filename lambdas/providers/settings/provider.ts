import * as z from "zod";
import type { Settings } from "../../../schemas/kinds/settings/kind.ts";
import { isSame } from "../../../schemas/values/diff.ts";
import { accessTasks } from "../../engine/access/remove.ts";
import type { Ports } from "../../engine/ports.ts";
import { DONE, type Provider } from "../../engine/provider.ts";
import { IN_FORCE, settingsIn } from "../../engine/settings.ts";
import { actionsWithin } from "../../engine/toolkit/draft.ts";

const memoSchema = z.object({ format: z.literal(1) });
const action = actionsWithin<{ spec: Settings | undefined }>(60);

/** What it manages is the service's own record of the settings in force. */
export function settingsProvider(
  ports: Ports,
): Provider<Settings, z.infer<typeof memoSchema>, Settings | undefined, { spec: Settings | undefined }> {
  return {
    memoSchema,
    async observe(targets) {
      const facts = (await settingsIn(ports).get(IN_FORCE))?.spec;
      return targets.map(() => ({ presence: facts ? "present" : "absent", facts }));
    },
    plan({ goal: { spec } }, inForce) {
      const stages = isSame(spec, inForce) ? [] : [{ actions: [action("settings", "Put it in force", { spec })] }];
      return { stages, memo: { format: 1 }, outputs: {} };
    },
    actor: () => ({
      async act({ spec }) {
        await settingsIn(ports).update(IN_FORCE, () => spec && { spec });
        // Access whose grant has gone need not wait for the next sweep.
        for (const rest of await accessTasks(ports)) await ports.workflows.startSweep({ rest });
        return DONE;
      },
    }),
  };
}
