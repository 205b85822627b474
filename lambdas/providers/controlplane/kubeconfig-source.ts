import * as z from "zod";
import { parseJson } from "../../../schemas/values/json.ts";
import type { KubeconfigInfo } from "../../engine/records.ts";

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

export function sourceOf(info: KubeconfigInfo | undefined): KubeconfigSource | undefined {
  return info && sourceSchema.safeParse(parseJson(info.source)).data;
}
