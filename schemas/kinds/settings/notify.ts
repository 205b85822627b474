import * as z from "zod";
import { closed } from "../../values/check.ts";
import type { Path } from "../../values/path.ts";
import { secretSchema } from "../fields.ts";
import { entries, where } from "./fields.ts";

export const notifySchema = entries(
  closed({
    to: z.enum(["webhook", "slack", "pagerduty"]).describe("The sort of receiver."),
    url: secretSchema.describe("Where to send it."),
    where,
  }),
  "Who is told of what.",
);

export function notifySecrets(routes: z.infer<typeof notifySchema> = []): Path[] {
  return routes.map((_route, index) => ["notify", index, "url"]);
}
