import type { Mark } from "../../../../engine/provider.ts";
import { asTexts, ps } from "../../../../vendors/ssh/powershell.ts";
import type { HostRecord } from "../../memo.ts";
import type { Host } from "../host.ts";
import { formatPort } from "../probe.ts";
import { factsJob, parseFacts } from "./facts.ts";
import { place } from "./files.ts";
import { variablesText } from "./helpers.ts";
import { asOwner, ifOurs, NOTES, PRELUDE, stagedBinary } from "./layout.ts";
import { adopt, prepare } from "./prepare.ts";
import { stop, unmark, wipe } from "./removal.ts";
import { install, logTail, preflight, restart } from "./service.ts";

export function windowsHost(host: HostRecord, mark: Mark): Host {
  return {
    facts: (options) => factsJob(host, mark, options),
    parseFacts: (sections, options) => parseFacts(host, sections, options),
    prepare: (delivery) => prepare(host, mark, delivery),
    adopt: (seen, installed) => adopt(host, mark, seen, installed),
    place: (file, content) => place(mark, file, content),
    // As in k0sctl, a hook is a line for cmd. With /s, that takes all between the outer quotes as it is.
    hook: (command, variables) => ({
      script: ps`${PRELUDE}; $cmd = Get-Tool 'cmd.exe'; Import-Variables; Invoke-Line $cmd ${`/d /s /c "${command.trim()}"`}`,
      stdin: asTexts(variablesText(variables)),
    }),
    preflight: (checks, { staged }) => ({
      script: ps`${PRELUDE}; ${preflight(host, staged ? stagedBinary(host) : host.paths.binary, checks)}`,
    }),
    // Windows does not tell a refusal from silence.
    probe: (targets) => ({
      script: ps`
        $lines = foreach ($target in ${targets.map(formatPort)}) {
          $null, $address, $port = $target.Split(' ')
          $isOpen = Test-NetConnection -ComputerName $address -Port $port -InformationLevel Quiet -WarningAction SilentlyContinue
          "$target $(if ($isOpen) { 'open' } else { 'refused' })"
        }
        Write-Section 'ports' (@($lines) -join [char]10)`,
    }),
    install: (setup, joining) => install(host, mark, setup, joining),
    finishInstall: () => ({ script: ps`${asOwner(mark)}; Remove-File ${NOTES.joining}` }),
    start: () => ({ script: ps`${asOwner(mark)}; Start-K0s` }),
    beginRestart: (duties) => ({
      script: ps`${asOwner(mark)}; Save-File ${NOTES.restarting} ${["restart", ...duties].join(" ")}`,
    }),
    restart: (setup, changes) => restart(host, mark, setup, changes),
    finishRestart: () => ({ script: ps`${asOwner(mark)}; Remove-File ${NOTES.restarting}` }),
    logTail: () => logTail(host),
    beginRemoval: () => ({ script: ps`${ifOurs(mark)}; Save-File ${NOTES.leaving} ''` }),
    stop: () => stop(mark),
    wipe: ({ keepsMark }) => wipe(host, mark, keepsMark),
    unmark: ({ isWiped }) => unmark(mark, isWiped),
  };
}
