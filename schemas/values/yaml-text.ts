import { Document, Scalar, visit } from "yaml";
import { escaped } from "./words.ts";

/** YAML 1.1 has a type for each of these. */
const RESERVED = ["<<", "="];

/** It is printable, and reads back as the same value in YAML 1.2 and in 1.1, which kubectl and Python read. */
export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false, compat: "yaml-1.1" });
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value !== "string") return;
      // Only in double quotes does an escape mean anything.
      if (escaped(node.value) !== node.value || RESERVED.includes(node.value)) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return escaped(document.toString({ lineWidth: 0 }));
}
