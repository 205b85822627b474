import * as z from "zod";
import { closed } from "../../values/check.ts";
import type { Starter } from "../definition.ts";
import { commonShape, defaultsTo, text } from "./fields.ts";
import { controlPlaneKind } from "./kind.ts";
import { withTraits } from "./traits.ts";

const specSchema = closed({
  ...commonShape,
  provider: withTraits({ fixed: true }, text)
    .default("byok")
    .describe("byok, unless you adopt one of Control Plane's built-in locations."),
  enabled: defaultsTo(true, z.boolean()).describe("Whether workloads may run there. Default: true."),
});

const starter: Starter = {
  summary: "A Control Plane location of your own. An mk8s cluster serves it by naming it in addOns.byok.location.",
  spec: () => `
  description: Our own machines
  # Keeps workloads away from it.
  # enabled: false`,
};

export const controlPlaneLocation = controlPlaneKind("location", () => specSchema, {
  title: "Control Plane location",
  starter,
});
