import { SlipwayError } from "../../../../engine/errors.ts";
import { Remote, TRY_AGAIN } from "../../../../vendors/ssh/remote.ts";
import { type Script, section, sh } from "../../../../vendors/ssh/script.ts";
import { loginTo } from "../hosts.ts";
import { type Machine, withMachine } from "../memo.ts";
import { firstHostKey } from "./keys.ts";
import type { MachineSession } from "./session.ts";

const HOST_KEY = "/etc/ssh/ssh_host_ed25519_key";
const NEXT_KEY = "/etc/ssh/slipway_next_key";

/** Since 23.4, cloud-init exits with 2 after errors that it has recovered from. */
const prepare = (privateAddress: string): Script => sh`
  cloud-init status --wait >&2 || [ $? = 2 ]
  ip -o addr show scope global | grep -qF ${` ${privateAddress}/`} || { echo ${`It does not have the address ${privateAddress} yet.`} >&2; exit ${TRY_AGAIN}; }
  [ -s ${`${NEXT_KEY}.pub`} ] || { rm -f ${NEXT_KEY}; ssh-keygen -q -t ed25519 -N '' -f ${NEXT_KEY} </dev/null; }
  ${section("key")}; cat ${`${NEXT_KEY}.pub`}`;

/** The service is ssh on Debian, and sshd elsewhere. */
const SWITCH = sh`
  if [ -e ${NEXT_KEY} ]; then cp ${`${NEXT_KEY}.pub`} ${`${HOST_KEY}.pub`}; mv ${NEXT_KEY} ${HOST_KEY}; fi
  systemctl try-reload-or-restart ssh 2>/dev/null || systemctl try-reload-or-restart sshd`;

/**
 * Waits for cloud-init, and has the machine swap its first host key, which the user data gives away, for one of its own.
 * Throws until that key has answered. No other key than those two is ever accepted.
 */
export async function finishFirstBoot(session: MachineSession, machine: Machine): Promise<void> {
  const { context, target } = session.around;
  const { name, publicAddress = "", privateAddress = "" } = machine;
  const over = async <T>(
    hostKey: string,
    work: (run: (purpose: string, script: Script) => Promise<Map<string, string>>) => Promise<T>,
  ): Promise<T> => {
    const [remote, host] = [new Remote(context), { id: name, ssh: loginTo(target, publicAddress, hostKey) }];
    return await work((purpose, script) => remote.run(host, { purpose, script, seconds: 180 })).finally(() =>
      remote.close(),
    );
  };
  const confirm = (hostKey: string): Promise<unknown> =>
    over(hostKey, (run) => run("try its own host key", sh`rm -f ${`${NEXT_KEY}.pub`}`));
  const isOldKey = (error: unknown): false => {
    if (error instanceof SlipwayError && error.name === "HostKeyChanged") return false;
    throw error;
  };
  if (machine.hostKey && (await confirm(machine.hostKey).catch(isOldKey))) return;

  const own = await over((await firstHostKey(session, name)).publicKey, async (run) => {
    const hostKey =
      machine.hostKey ??
      ((await run("finish its first boot", prepare(privateAddress))).get("key") ?? "").split(" ", 2).join(" ");
    await session.remember((memo) => withMachine(memo, name, { hostKey }));
    await run("change its host key", SWITCH);
    return hostKey;
  });
  await confirm(own);
}
