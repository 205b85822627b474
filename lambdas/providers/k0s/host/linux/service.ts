import type { Mark } from "../../../../engine/provider.ts";
import { type Script, section, sh } from "../../../../vendors/ssh/script.ts";
import type { HostRecord } from "../../memo.ts";
import type { Job, Joining, Preflight, RestartChanges, Setup } from "../host.ts";
import {
  asLines,
  asOwner,
  DROP_INS,
  FILES,
  forgetKubelet,
  recordChecksums,
  serviceControl,
  stagedBinary,
} from "./layout.ts";
import { preflight } from "./preflight.ts";
import { environmentFileOf, exportsOf, SAVE_VARIABLES } from "./variables.ts";

const SPECIAL = /["'`$%\\]/;
/** k0s has written each space as \x20, which has to stay. */
const FOR_SYSTEMD = String.raw`/^ExecStart=/ { s/\\/\\\\/g; s/\\\\x20/\\x20/g; s/["']/\\&/g; s/[%$]/&&/g; }`;
/** The line is `command_args="'worker' '--a=b' "`, which a shell reads twice. Newlines stand in for k0s's own quotes. */
const FOR_OPENRC = [
  `/^command_args=/ { s/^command_args="'//; s/' "$//`,
  String.raw`s/' '--/\n/g; s/'/'\\''/g`,
  's/[\\\\"$`]/\\\\&/g',
  String.raw`s/\n/' '--/g; s/.*/command_args="'&' "/; }`,
].join("; ");
/** `k0s install` leaves the init system to interpret quotes, `$` and `%` in its arguments. */
const ESCAPE_ARGUMENTS = sh`sed -i -e ${FOR_SYSTEMD} -e ${FOR_OPENRC} "$unit"; reload`;

/** Up to v1.30.0, systemd waits two minutes after a crash. Up to v1.30.2, OpenRC is not told to mount the cgroups. */
const FIX_OLD_UNIT = sh`
  if [ "$init" = systemd ]; then ! grep -q '^RestartSec=120$' "$unit" || { sed -i 's/^RestartSec=120$/RestartSec=10/' "$unit"; reload; }
  else grep -q 'need cgroups' "$unit" || printf '%s\n' 'rc_need=cgroups' >>"$unit"; fi`;

export function install(host: HostRecord, mark: Mark, setup: Setup, joining: Joining): Job {
  const { token, rejoins } = joining;
  const { binary, token: tokenPath } = host.paths;
  const steps = stepsOf(host, setup);
  const script = sh`
    ${asOwner(mark)}
    ${steps.prelude}; read -r token
    if ${rejoins ? sh`false` : sh`[ -e "$unit" ] && [ ! -e ${FILES.joining} ]`}; then ${section("member")}; exit 0; fi
    ${joining.preflight ? preflight(host, binary, joining.preflight) : sh`:`}
    if [ -n "$config" ]; then printf %s "$config" | base64 -d | ${validation(binary, setup.args)}; fi
    ${token === undefined ? sh`rm -f ${tokenPath}` : sh`if [ -n "$token" ]; then save ${tokenPath} "$token"; fi`}
    ${rejoins ? forgetKubelet(host) : sh`:`}
    : >${FILES.joining}
    ${section("since")}; date +%s
    ${steps.script}`;
  return { script, stdin: steps.stdin + asLines(token ?? "") };
}

/** One script, which runs to its end even if the connection is lost. */
export function restart(
  host: HostRecord,
  mark: Mark,
  setup: Setup,
  { swaps, server, dropIns = [] }: RestartChanges,
): Job {
  const { binary, data } = host.paths;
  const [staged, kubeletConfig] = [stagedBinary(host), `${data}/kubelet.conf`];
  const steps = stepsOf(host, setup);
  const swap = sh`if [ -e ${staged} ]; then mv -f ${staged} ${binary}; mv -f ${`${FILES.binary}-next`} ${FILES.binary}; fi`;
  const repoint = sh`
    cp -p ${kubeletConfig} ${`${kubeletConfig}.draft`}
    url=${server ?? ""} awk '$1 == "server:" { sub(/server:.*/, "server: " ENVIRON["url"]) } { print }' ${kubeletConfig} >${`${kubeletConfig}.draft`}
    mv -f ${`${kubeletConfig}.draft`} ${kubeletConfig}`;
  const script = sh`
    ${asOwner(mark)}
    ${steps.prelude}
    trap '' HUP PIPE
    control stop
    stopped_at=$(date +%s)
    ${swaps ? swap : sh`rm -f ${staged}`}
    for name in ${dropIns}; do
      if [ -e ${FILES.dropIns}/"$name" ]; then mkdir -p ${DROP_INS}; mv -f ${FILES.dropIns}/"$name" ${DROP_INS}; fi
    done
    ${server ? repoint : sh`:`}
    ${steps.script}
    ${section("since")}; echo "$stopped_at"`;
  return { script, stdin: steps.stdin };
}

/**
 * Restarts a controller as it is set up. Up to 1.34, k0s keeps the certificates that a custom authority has signed, so
 * they are removed for it to sign anew.
 */
export function renew(host: HostRecord, mark: Mark, { certificates, kubelet, checks }: Renewal): Job {
  const { binary, config, data } = host.paths;
  const script = sh`
    ${asOwner(mark)}
    ${serviceControl(host)}
    ${preflight(host, binary, checks)}
    if [ -e ${config} ]; then ${validation(binary, checks.args)} <${config}; fi
    trap '' HUP PIPE
    control stop
    stopped_at=$(date +%s)
    rm -f ${certificates.flatMap((name) => [`${data}/pki/${name}.crt`, `${data}/pki/${name}.key`])}
    ${kubelet ? forgetKubelet(host) : sh`:`}
    control start
    ${section("since")}; echo "$stopped_at"`;
  return { script };
}

interface Renewal {
  certificates: string[];
  kubelet: boolean;
  checks: Preflight;
}

/** Sets the service up, and starts it. `prelude` reads what it needs from the first lines of stdin. */
function stepsOf(host: HostRecord, setup: Setup): { prelude: Script; script: Script; stdin: string } {
  const { binary, config, token } = host.paths;
  const { args, variables } = setup;
  return {
    prelude: sh`
      ${serviceControl(host)}
      read -r config; read -r settings; read -r for_systemd; read -r for_openrc`,
    // k0sctl leaves a comment in place of a used token, on which v1.35.1+k0s.0 does not start.
    // `k0s install` has systemd read the variables too, so they are written before it.
    // The settings are noted last: until then, the next plan finds that the host still has to be set up.
    script: sh`
      if [ -n "$config" ]; then
        if [ -e ${config} ]; then cp -p ${config} ${`${config}.previous`}; fi
        save ${config} "$config"
      fi
      set -- ${args}
      if grep -qs '^[^#]' ${token}; then set -- "$@" --token-file=${token}; fi
      ${SAVE_VARIABLES}
      ${binary} install "$@" --force >&2
      ${[...args, token].some((argument) => SPECIAL.test(argument)) ? ESCAPE_ARGUMENTS : sh`:`}
      ${FIX_OLD_UNIT}
      control restart
      ${recordChecksums(host)}
      save ${FILES.installed} "$settings"`,
    stdin: asLines(setup.config, setup.installed, environmentFileOf(variables), exportsOf(variables)),
  };
}

/** Checks the config on standard input. Some settings are valid only behind a feature gate. */
export function validation(binary: string, args: string[]): Script {
  const gates = args.filter((argument) => argument.startsWith("--feature-gates="));
  return sh`${[binary, "config", "validate", "--config=-", ...gates]} >&2`;
}
