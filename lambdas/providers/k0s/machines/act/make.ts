import { MINUTE } from "../../../../engine/clock.ts";
import { SlipwayError } from "../../../../engine/errors.ts";
import { type ActResult, type Attempt, DONE } from "../../../../engine/provider.ts";
import type { Orders } from "../../../../vendors/machines/driver.ts";
import type { InputFor } from "../input.ts";
import { isController, type Machine, type Part, withMachine } from "../memo.ts";
import { balancedPorts, openingsOf } from "../plan/firewall.ts";
import { withOrder } from "../roster.ts";
import { createOnce, note } from "./create.ts";
import { finishFirstBoot } from "./first-boot.ts";
import { firstHostKey, makeClusterKey, userDataOf } from "./keys.ts";
import { type MachineSession, waiting } from "./session.ts";

/** As long as Cluster API gives a Node to appear. */
const BOOT_DEADLINE = 10 * MINUTE;
const USUAL_BOOT = 1.5 * MINUTE;
/** sshd and fail2ban shut out a source whose logins keep failing. */
const SECONDS_AFTER = { KeyRejected: 40, HostKeyChanged: 10 } as Record<string, number>;
const NOT_SHOWN = "waiting to see whether an unanswered request has made it";

const idOf = ({ memo }: MachineSession, part: Part): string => memo.parts[part]?.id ?? "";

export async function makePart(session: MachineSession, { part, replaces }: InputFor<"make-part">): Promise<ActResult> {
  const { driver, target, serviceRanges } = session.around;
  const { spec } = target.goal;
  if (spec === undefined) throw new Error("Nothing is made for a deletion.");
  if (replaces !== undefined && idOf(session, part) === replaces) {
    await note(session, part, part, { id: undefined, askedAt: undefined });
    if (part === "balancer") await session.remember((memo) => ({ ...memo, balancerAddress: undefined }));
  }
  const orders: { [P in Part]: () => Promise<Orders[P]> } = {
    key: async () => ({ publicKey: await makeClusterKey(session) }),
    network: async () => ({ range: spec.machines?.network }),
    placement: async () => ({}),
    firewall: async () => ({
      openings: openingsOf(spec, session.memo, serviceRanges),
      range: (await driver.get("network", idOf(session, "network")))?.range ?? "",
    }),
    balancer: async () => ({ networkId: idOf(session, "network"), ports: balancedPorts(spec) }),
  };
  const id = await createOnce<Part>(session, part, part, orders[part]);
  if (id === undefined) return waiting(NOT_SHOWN, 10);
  if (part !== "balancer") return (await driver.get(part, id)) ? DONE : waiting("waiting for it to show");
  const balancerAddress = (await driver.get(part, id))?.address;
  if (balancerAddress === undefined) return waiting("waiting for its address", 5);
  await session.remember((memo) => ({ ...memo, balancerAddress }));
  return DONE;
}

/** Takes a machine from wherever an earlier attempt left it to being fit for k0s. */
export async function makeMachine(
  session: MachineSession,
  { name }: InputFor<"make">,
  attempt: Attempt,
): Promise<ActResult> {
  const current = (): Machine | undefined =>
    session.memo.machines.find((each) => each.name === name && each.state === "ordered");
  const ordered = current();
  if (ordered === undefined) return DONE;
  const id = await createOnce(session, "machine", name, async () => ({
    size: ordered.size,
    image: ordered.image,
    userData: userDataOf(await firstHostKey(session, name)),
    keyId: idOf(session, "key"),
    networkId: idOf(session, "network"),
    firewallId: idOf(session, "firewall"),
    placementId: isController(ordered) ? session.memo.parts.placement?.id : undefined,
  }));
  if (id === undefined) return waiting(NOT_SHOWN, 10);

  const delay = await whyNotReady(session, current() ?? ordered);
  if (delay === undefined) {
    await session.remember((memo) => withMachine(memo, name, { state: "ready" }));
    return DONE;
  }
  // The time counts from this run's first look, so that a pause or an outage of the service condemns no machine.
  const now = session.around.context.clock.now();
  const since = Number(attempt.checkpoint ?? now);
  if (now - since < BOOT_DEADLINE)
    return waiting(delay.why, delay.seconds ?? (now - since < USUAL_BOOT ? 3 : 20), String(since));
  if (ordered.isSecondTry) {
    throw new SlipwayError(
      "MachineSilent",
      `${name} is the second machine that has not come up in 10 minutes. Last seen: ${delay.why}`,
      {
        host: name,
        remedy:
          "See that the image has cloud-init, and that allowSsh has the service's address. Then carry on with: slipway reconcile",
      },
    );
  }
  const traits = { isSecondTry: true, isHealing: ordered.isHealing };
  await session.remember((memo) =>
    withOrder(withMachine(memo, name, { state: "discarded" }), { ...ordered, name: ordered.pool }, traits),
  );
  return DONE;
}

async function whyNotReady(
  session: MachineSession,
  machine: Machine,
): Promise<{ why: string; seconds?: number } | undefined> {
  const thing = (await session.listMachines()).find(({ id }) => id === machine.id);
  const { state, publicAddress, privateAddress } = thing ?? {};
  if (state !== "running" || !publicAddress || !privateAddress) return { why: "the vendor is still starting it" };
  if (machine.publicAddress === undefined)
    await session.remember((memo) => withMachine(memo, machine.name, { publicAddress, privateAddress }));
  try {
    await finishFirstBoot(session, { ...machine, publicAddress, privateAddress });
    return undefined;
  } catch (error) {
    if (!(error instanceof SlipwayError) || error.host !== machine.name) throw error;
    return { why: error.message, seconds: SECONDS_AFTER[error.name] };
  }
}
