import { HOUR } from "../../../../engine/clock.ts";
import { type ActResult, type Attempt, DONE } from "../../../../engine/provider.ts";
import { vaultName } from "../../../../engine/secrets.ts";
import type { Sort } from "../../../../vendors/machines/driver.ts";
import { isCreatePending } from "../../../../vendors/pending-creates.ts";
import type { Memo } from "../../memo.ts";
import type { InputFor, MachineInput } from "../input.ts";
import { fullName, keyIdOf, type MachinesMemo, withMachine } from "../memo.ts";
import { withOrder } from "../roster.ts";
import { recordOf } from "./create.ts";
import { makeMachine, makePart } from "./make.ts";
import { type MachineSession, waiting } from "./session.ts";

export async function actOnMachines(
  session: MachineSession,
  input: MachineInput,
  attempt: Attempt,
): Promise<ActResult> {
  const { driver, context, vault, scope } = session.around;
  const now = context.clock.now();
  const done = (work: Promise<unknown>): Promise<ActResult> => work.then(() => DONE);
  switch (input.machines) {
    case "make-part":
      return makePart(session, input);
    case "make":
      return makeMachine(session, input, attempt);
    case "set-rules":
      return done(driver.setRules(input.id, input.rules));
    case "balance":
      return done(driver.setTargets(input.id, input.targets));
    case "await-health": {
      const trouble = await session.around.findTrouble();
      return trouble ? waiting(trouble, attempt.elapsedSeconds < 60 ? 10 : 60) : DONE;
    }
    case "release":
      return done(session.remember((memo) => released(memo, input, now)));
    case "delete":
      return deleteNamed(session, input, attempt);
    case "delete-twin":
      return deleteAll(session, "machine", [input.id], attempt);
    case "forget":
      await vault.delete(vaultName.sshKey(keyIdOf(scope.mark)));
      return done(context.remember(withoutMachines));
    case "agree":
      return done(session.remember((memo) => ({ ...memo, healing: input.terms })));
    case "note":
      return done(
        session.remember((memo) =>
          withMachine(memo, input.name, { downSince: input.isDown ? now : undefined, restartedAt: undefined }),
        ),
      );
    case "restart":
      await driver.restart(input.id);
      return done(session.remember((memo) => withMachine(memo, input.name, { restartedAt: now })));
  }
}

/** A healed machine's successor is ordered in the same write, so that the standing approval is known to cover it. */
function released(memo: MachinesMemo, { name, isHealed }: InputFor<"release">, now: number): MachinesMemo {
  const machine = memo.machines.find((each) => each.name === name && each.state === "ready");
  if (machine === undefined) return memo;
  const leaving = withMachine(memo, name, { state: "leaving", isHealing: isHealed });
  if (!isHealed) return leaving;
  const healedAt = [...memo.healedAt.filter((at) => now - at < HOUR), now];
  return withOrder({ ...leaving, healedAt }, { ...machine, name: machine.pool }, { isHealing: true });
}

async function deleteNamed(
  session: MachineSession,
  { sort, name }: InputFor<"delete">,
  attempt: Attempt,
): Promise<ActResult> {
  const { driver, scope, context } = session.around;
  const { id, askedAt } = recordOf(session.memo, sort, name);
  const listed = await (sort === "machine" ? session.listMachines() : driver.list(sort));
  const named = listed.filter((thing) => thing.name === fullName(scope, name)).map((thing) => thing.id);
  const ids = [...new Set([...(id ? [id] : []), ...named])];
  if (ids.length === 0 && !attempt.checkpoint && isCreatePending(askedAt, context.clock.now()))
    return waiting("waiting to see whether an unanswered request has made it", 10);
  const result = await deleteAll(session, sort, ids, attempt);
  if (result.status === "done") await session.remember((memo) => without(memo, sort, name));
  return result;
}

/** Only the vendor's own 404 for an ID means that a thing is gone. */
async function deleteAll(
  { around: { driver } }: MachineSession,
  sort: Sort,
  ids: string[],
  { checkpoint = "" }: Attempt,
): Promise<ActResult> {
  const asked = checkpoint.split(",");
  for (const id of ids) if (!asked.includes(id)) await driver.delete(sort, id);
  const left = await Promise.all(ids.map((id) => driver.get(sort, id)));
  return left.some(Boolean) ? waiting("being deleted", 3, ids.join()) : DONE;
}

/** A healing ends with the deletion of the dead machine. */
function without(memo: MachinesMemo, sort: Sort, name: string): MachinesMemo {
  if (sort !== "machine") return { ...memo, parts: { ...memo.parts, [sort]: undefined } };
  const others = memo.machines.filter((machine) => machine.name !== name);
  const isOver = others.every(({ state, isHealing }) => state !== "leaving" || !isHealing);
  return { ...memo, machines: isOver ? others.map((machine) => ({ ...machine, isHealing: undefined })) : others };
}

function withoutMachines(memo: Memo): Memo {
  return { ...memo, machines: undefined, hosts: memo.hosts.filter(({ ssh }) => ssh.clusterKey === undefined) };
}
