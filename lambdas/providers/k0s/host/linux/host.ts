import type { Mark } from "../../../../engine/provider.ts";
import { sh } from "../../../../vendors/ssh/script.ts";
import type { HostRecord } from "../../memo.ts";
import type { Host } from "../host.ts";
import { factsJob, parseFacts } from "./facts.ts";
import { place } from "./files.ts";
import { asOwner, FILES, ifOurs, serviceControl, stagedBinary } from "./layout.ts";
import { preflight } from "./preflight.ts";
import { adopt, prepare } from "./prepare.ts";
import { probe } from "./probe.ts";
import { unmark, wipe } from "./removal.ts";
import { install, restart } from "./service.ts";
import { READ_VARIABLES, variablesLine } from "./variables.ts";

export function linuxHost(host: HostRecord, mark: Mark): Host {
  const service = serviceControl(host);
  return {
    facts: (options) => factsJob(host, mark, options),
    parseFacts,
    prepare: (delivery) => prepare(host, mark, delivery),
    adopt: (seen, installed) => adopt(host, mark, seen, installed),
    place: (file, content) => place(mark, file, content),
    // As in k0sctl, hooks run as the user who logs in, in that user's shell.
    hook: (command, variables) => ({
      script: sh`${READ_VARIABLES}; set +u; [ -x "$SHELL" ] || SHELL=sh; "$SHELL" -c ${command} </dev/null >&2 || exit 1`,
      stdin: variablesLine(variables),
      asLogin: true,
    }),
    preflight: (checks, { staged }) => ({
      script: sh`${service}; ${preflight(host, staged ? stagedBinary(host) : host.paths.binary, checks)}`,
    }),
    probe,
    install: (setup, joining) => install(host, mark, setup, joining),
    finishInstall: () => ({ script: sh`${asOwner(mark)}; rm -f ${FILES.joining}` }),
    start: () => ({ script: sh`${asOwner(mark)}; ${service}; control start` }),
    beginRestart: (duties) => ({ script: sh`${asOwner(mark)}; echo restart ${duties} >${FILES.restarting}` }),
    restart: (setup, changes) => restart(host, mark, setup, changes),
    finishRestart: () => ({ script: sh`${asOwner(mark)}; rm -f ${FILES.restarting}` }),
    logTail: () => ({ script: sh`${service}; log_tail` }),
    beginRemoval: () => ({ script: sh`${ifOurs(mark)}; : >${FILES.leaving}` }),
    stop: () => ({ script: sh`${ifOurs(mark)}; ${service}; if [ -e "$unit" ]; then control stop; fi` }),
    wipe: ({ keepsMark }) => wipe(host, mark, keepsMark),
    unmark: ({ isWiped }) => unmark(mark, isWiped),
  };
}
