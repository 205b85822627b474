import * as z from "zod";
import { isRecord, valueAt } from "../../values/path.ts";
import { isSecret, type KubernetesObject, objectSchema } from "./objects.ts";

/** What the CLI uploads of a file or a rendered chart. Uploads are closed to other readers, so it may hold Secrets. */
export const bundleSchema = z.object({
  format: z.literal(1),
  objects: z
    .array(
      z.object({
        /** The file or the template that it is from. */
        source: z.string(),
        object: objectSchema,
        /** The keys of a Secret for which the chart makes up a value at each rendering. */
        generated: z.array(z.string()).optional(),
      }),
    )
    .min(1),
});
export type Bundle = z.infer<typeof bundleSchema>;
export type SourcedObject = Bundle["objects"][number];

/** A chart is rendered with this in place of a reference. It is a valid name, and needs no quotes in any format. */
export const placeholder = (index: number): string => `slipwayref${index}x`;

/** Replaces a checksum that a chart takes of placeholders, so that the service can take it of the values. */
export const CHECKSUM = "slipwaychecksum";

const fromBase64 = (text: unknown): string => Buffer.from(String(text), "base64").toString();

/** A copy with every text changed. A Secret's data is changed as what it encodes. */
export function withTexts(object: KubernetesObject, change: (text: string) => string): KubernetesObject {
  const data = isSecret(object) && isRecord(object.data) ? object.data : undefined;
  return JSON.parse(
    JSON.stringify(object, function (this: unknown, _key, value: unknown) {
      if (typeof value !== "string") return value;
      if (this !== data) return change(value);
      const [before, after] = [fromBase64(value), change(fromBase64(value))];
      // Data that is not text would not survive being encoded again.
      return after === before ? value : Buffer.from(after).toString("base64");
    }),
  );
}

/** Every text in an object, in the order in which `withTexts` meets them. */
export function textsIn(object: KubernetesObject): string[] {
  const texts: string[] = [];
  withTexts(object, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}

/** The text under one key of a Secret. */
export function secretValue(secret: unknown, key: string): string | undefined {
  const [text, encoded] = [valueAt(secret, ["stringData", key]), valueAt(secret, ["data", key])];
  if (typeof text === "string") return text;
  return typeof encoded === "string" ? fromBase64(encoded) : undefined;
}
