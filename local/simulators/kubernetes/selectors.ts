import { valueAt } from "../../../schemas/values/path.ts";
import type { KubeObject, Labels } from "./objects.ts";

export interface Selector {
  matchLabels?: Labels;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

export function selects({ matchLabels = {}, matchExpressions = [] }: Selector, labels: Labels = {}): boolean {
  const holds = ({ key, operator, values }: (typeof matchExpressions)[number]): boolean => {
    const value = labels[key];
    const isFound = value !== undefined && (!operator.endsWith("In") || !!values?.includes(value));
    return isFound !== operator.includes("Not");
  };
  return Object.entries(matchLabels).every(([key, value]) => labels[key] === value) && matchExpressions.every(holds);
}

/** Reads `a=b,c!=d,e,!f,g in (h,i)`. */
export function parseSelector(text: string): Selector {
  const terms = text.matchAll(/(!?)([^\s,=!]+)\s*(?:(!=|==?)([^,]*)|(notin|in)\s*\(([^)]*)\))?/g);
  const matchExpressions = [...terms].map(([, not, key = "", sign, value, word, list]) => {
    const values = (value ?? list)?.split(",").map((each) => each.trim());
    if (!values) return { key, operator: not ? "DoesNotExist" : "Exists" };
    return { key, operator: sign === "!=" || word === "notin" ? "NotIn" : "In", values };
  });
  return { matchExpressions };
}

/** A field selector is a label selector over the object's own fields. */
export function selectsFields(selector: Selector, object: KubeObject): boolean {
  const fields = selector.matchExpressions?.map(({ key }) => [key, String(valueAt(object, key.split(".")) ?? "")]);
  return selects(selector, Object.fromEntries(fields ?? []));
}
