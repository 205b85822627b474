import { LIMITS } from "../../api/limits.ts";
import { toDnsLabel } from "../../values/dns-label.ts";
import { nearest } from "../../values/suggest.ts";
import type { Diagnostics } from "../diagnostics.ts";
import { type Node, textAt, textNode } from "../tree.ts";
import { fromJson } from "./json.ts";
import { inheritedOptions, resourcesIn, reviewOptions, UNHONOURED } from "./options.ts";
import type { Declaration, LazyInput, Scope } from "./scope.ts";
import { packageOf, providedBy } from "./tokens.ts";
import { scalarNode } from "./values.ts";

type Field = [path: string[], value: Node];

function negated(setting: Node): Node {
  const flag = fromJson(setting);
  return flag.type === "scalar" && typeof flag.value === "boolean" ? scalarNode(!flag.value, flag.origin) : flag;
}

/** 0 is no limit. */
function limit(setting: Node): Node {
  const count = fromJson(setting);
  return count.type === "scalar" && count.value === 0 ? scalarNode(LIMITS.hosts, count.origin) : count;
}

/** The settings of providers that are fields of a spec. */
const SETTINGS = new Map<string, [field: string, convert: (setting: Node) => Node]>([
  ["k0s:noDrain", ["options.drain.enabled", negated]],
  ["k0s:noWait", ["options.wait.enabled", negated]],
  ["k0s:skipDowngradeCheck", ["options.skipDowngradeCheck", fromJson]],
  ["k0s:concurrency", ["options.concurrency.limit", limit]],
  ["k0s:concurrentUploads", ["options.concurrency.uploads", limit]],
  ["cpln:org", ["org", (org) => org]],
]);

const CREDENTIALS = new Map([
  ["digitalocean", "digitalocean"],
  ["cpln", "controlplane"],
]);

const TOKEN_SETTINGS = ["token", "refreshToken", "profile"];
const ENDPOINT_SETTINGS = ["endpoint", "apiEndpoint"];

const isDefault = ({ node }: Declaration): boolean => textAt(node, ["defaultProvider"]) === "true";

export function providerOf(resource: Declaration, scope: Scope): Declaration | undefined {
  const provides = ({ token }: Declaration): boolean => providedBy(token) === packageOf(resource.token);
  const named = [...inheritedOptions(resource, ["provider", "providers"], scope)].flatMap((option) =>
    resourcesIn(option, scope),
  );
  return named.find(provides) ?? [...scope.resources.values()].find((each) => provides(each) && isDefault(each));
}

/** What the settings of a resource's provider put in its spec. A token is never evaluated. */
export function providerFields(resource: Declaration, scope: Scope, diagnostics: Diagnostics): Field[] {
  const name = packageOf(resource.token);
  const provider = providerOf(resource, scope);
  if (provider) reviewOptions(provider, scope, diagnostics);

  return [...(provider ? scope.inputsOf(provider) : configuredFor(name, scope))].flatMap(
    ([setting, input]): Field[] => {
      const [field, convert] = SETTINGS.get(`${name}:${setting}`) ?? [];
      if (field && convert) return [[field.split("."), convert(scope.expressions.settle(input.value()))]];
      const service = CREDENTIALS.get(name);
      if (!service || !TOKEN_SETTINGS.includes(setting)) {
        const own = [...SETTINGS.keys()].flatMap((key) => key.split(`${name}:`)[1] ?? []);
        const meant = nearest(setting, service ? [...own, ...TOKEN_SETTINGS, ...ENDPOINT_SETTINGS] : own);
        if (meant === setting) {
          const remedy = "Remove it. For another API, give the service DIGITALOCEAN_API_URL or CPLN_ENDPOINT.";
          diagnostics.refuse(
            input.origin,
            `${UNHONOURED}: the service, not a spec, says where tokens are sent`,
            remedy,
          );
        } else if (meant) diagnostics.refuse(input.origin, "is not a known setting", `Did you mean "${meant}"?`);
        else diagnostics.warn(input.origin, "is not used: Slipway has no such setting in a spec", "You can remove it.");
        return [];
      }
      // A provider beside the default one is another account, which the default credential must not stand in for.
      const credential = provider && !isDefault(provider) ? toDnsLabel(provider.key) : undefined;
      const command = `slipway credential set ${service}${credential ? ` --name ${credential}` : ""}`;
      diagnostics.warn(input.origin, "is not used: Slipway keeps tokens itself", `Store it with "${command}".`);
      return credential ? [[["credential"], textNode(credential, input.origin)]] : [];
    },
  );
}

function configuredFor(name: string, scope: Scope): [string, LazyInput][] {
  return scope.config.keys.flatMap((key): [string, LazyInput][] => {
    const origin = key.startsWith(`${name}:`) && scope.config.originOf(key);
    return origin ? [[key.slice(name.length + 1), { origin, value: () => scope.configValue(key, origin) }]] : [];
  });
}
