import type { Mark } from "../../../../engine/provider.ts";
import { sh } from "../../../../vendors/ssh/script.ts";
import type { HostRecord } from "../../memo.ts";
import type { Job, Variables } from "../host.ts";
import { asLines, asOwner, recordChecksums, serviceControl } from "./layout.ts";

/** Takes the first line of standard input for the host's variables, which may be secret. */
export const READ_VARIABLES = sh`read -r variables_line; eval "$(printf %s "$variables_line" | base64 -d)"`;

export function exportsOf(variables: Variables): string {
  return variables.map(([name, value]) => `${sh`export ${`${name}=${value}`}`.text}\n`).join("");
}

export const variablesLine = (variables: Variables): string => asLines(exportsOf(variables));

// systemd shows a unit's `Environment=` to every user, whatever the file's mode, so the unit only names a private file.
// OpenRC's own file can be private. These scripts follow `serviceControl`.

export function environmentFileOf(variables: Variables): string {
  return variables.map(([name, value]) => `${name}="${value.replace(/["\\`$]/g, "\\$&")}"\n`).join("");
}

/** Takes both forms in base64, from $for_systemd and $for_openrc. */
export const SAVE_VARIABLES = sh`
  if [ -z "$for_systemd" ]; then rm -f "$variables" "$values"
  elif [ "$init" = systemd ]; then
    save "$values" "$for_systemd"
    printf '[Service]\nEnvironmentFile=%s\n' "$values" >"$variables"
  else save "$variables" "$for_openrc"; fi`;

/** Prints the names of the variables that any user of the host can read. */
export const EXPOSED_VARIABLES = sh`
  if [ ! -e "$variables" ]; then :
  elif [ "$init" = systemd ]; then sed -n 's/^Environment=["'"'"']*\([A-Za-z0-9_]*\)=.*/\1/p' "$variables"
  else case $(stat -c %a "$variables") in *00) ;; *) sed -n 's/^export *\([A-Za-z0-9_]*\)=.*/\1/p' "$variables" ;; esac; fi`;

/** Moves the `exposed` ones among the secrets out of sight, and leaves the other variables. k0s goes on running. */
export function concealVariables(host: HostRecord, mark: Mark, secrets: Variables, exposed: string[]): Job {
  const script = sh`
    ${asOwner(mark)}
    ${serviceControl(host)}
    read -r secrets
    trap '' HUP PIPE
    if [ "$init" = systemd ]; then
      save "$values" "$({ [ ! -e "$values" ] || cat "$values"; printf %s "$secrets" | base64 -d; } | base64)"
      kept=$(grep -vE ${`^EnvironmentFile=.*/variables$|^Environment=["']*(${exposed.join("|")})=`} "$variables" || true)
      save "$variables" "$(printf '%s\nEnvironmentFile=%s\n' "$kept" "$values" | base64)"
      reload
    else chmod 600 "$variables"; fi
    ${recordChecksums(host)}`;
  return { script, stdin: asLines(environmentFileOf(secrets)) };
}
