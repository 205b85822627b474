import { valueAt } from "../../schemas/values/path.ts";
import { CliError } from "../errors.ts";
import type { KubeconfigFile, Section } from "./file.ts";
import { type ExecPlugin, mayReplace } from "./plugin.ts";

export interface NewContext {
  /** Of the context, and of its cluster and its user. */
  name: string;
  cluster: object;
  exec: ExecPlugin;
  use: boolean;
}

export interface Merged {
  path: string;
  isCurrent: boolean;
}

/** Follows kubectl: the first file that sets something wins, and what is new goes to the first that exists. */
export function mergeInto(files: KubeconfigFile[], newContext: NewContext): Merged {
  const { name, cluster, exec, use } = newContext;
  const holderOf = (section: Section): KubeconfigFile | undefined => files.find((file) => file.get(section, name));
  const earlierUser = holderOf("users")?.get("users", name);
  const taken = holderOf("users") ?? holderOf("contexts") ?? holderOf("clusters");
  if (taken && !mayReplace(exec, valueAt(earlierUser, ["user", "exec"]))) {
    const message = `${taken.path} already uses the name "${name}" for something else.`;
    throw new CliError("NameTaken", message, "Choose another with --name, or delete that context, cluster and user.");
  }

  const home = taken ?? files.reduceRight((later, file) => (file.exists ? file : later));
  (holderOf("clusters") ?? home).set("clusters", name, cluster);
  (holderOf("contexts") ?? home).set("contexts", name, { cluster: name, user: name });
  home.set("users", name, { exec });

  const chooser = files.find(({ currentContext }) => currentContext);
  if (use || !chooser) (chooser ?? home).use(name);
  return { path: home.path, isCurrent: (chooser ?? home).currentContext === name };
}
