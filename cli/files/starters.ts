import { KINDS, type Kind } from "../../schemas/kinds/registry.ts";
import { API_VERSION } from "../../schemas/kinds/resource.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";

/** Hidden, so that `-f FOLDER` does not take it for a spec. */
export const SCHEMA_FILE = ".slipway.schema.json";

export function starterOf(kind: Kind, name: string): string {
  const { summary, spec } = KINDS[kind].starter;
  // A name such as `null` or `007` needs quotes.
  const yamlName = toYaml(name).trimEnd();
  return `# yaml-language-server: $schema=./${SCHEMA_FILE}
# ${summary}
apiVersion: ${API_VERSION}
kind: ${kind}
metadata:
  name: ${yamlName}
  # labels: { env: staging }
policy:
  # What a check does about a difference: repair it if that is safe, report it, or ignore it.
  drift: repair
  # If true, deletion and replacement are refused.
  protect: false
spec:${spec(name, yamlName)}
`;
}

/** The commands that must have run before a starter can be applied. */
export function stepsBefore(kind: Kind, name: string): string[] {
  const { vendor, starter } = KINDS[kind];
  return [...(vendor ? [`slipway credential set ${vendor.name}`] : []), ...(starter.stepsBefore?.(name) ?? [])];
}
