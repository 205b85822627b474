import type { Orders, Sort } from "../../../../vendors/machines/driver.ts";
import { isCreatePending, sendRecordedCreate } from "../../../../vendors/pending-creates.ts";
import { fullName, type MachinesMemo, withMachine } from "../memo.ts";
import type { MachineSession } from "./session.ts";

interface Made {
  askedAt?: number | undefined;
  id?: string | undefined;
}

/** `name` is a machine's, or the sort of a part. */
export function recordOf(memo: MachinesMemo, sort: Sort, name: string): Made {
  return (
    (sort === "machine"
      ? memo.machines.find((each) => each.name === name)
      : memo.parts[sort as Exclude<Sort, "machine">]) ?? {}
  );
}

export function note(session: MachineSession, sort: Sort, name: string, made: Made): Promise<void> {
  return session.remember((memo) =>
    sort === "machine"
      ? withMachine(memo, name, made)
      : { ...memo, parts: { ...memo.parts, [sort]: { ...recordOf(memo, sort, name), ...made } } },
  );
}

/** Gives the thing's ID, or nothing while a create whose reply was lost may yet show. */
export async function createOnce<S extends Sort>(
  session: MachineSession,
  sort: S,
  name: string,
  order: () => Promise<Orders[S]>,
): Promise<string | undefined> {
  const { driver, scope, context } = session.around;
  const { id, askedAt } = recordOf(session.memo, sort, name);
  if (id) return id;
  const now = context.clock.now();
  const listed = askedAt === undefined ? [] : await (sort === "machine" ? session.listMachines() : driver.list(sort));
  let made = listed.find((thing) => thing.name === fullName(scope, name))?.id;
  if (made === undefined && isCreatePending(askedAt, now)) return undefined;
  if (made === undefined) {
    const request = await order();
    const send = (): Promise<string> => driver.create(sort, fullName(scope, name), request);
    made = await sendRecordedCreate((at) => note(session, sort, name, { askedAt: at }), { before: askedAt, now }, send);
  }
  await note(session, sort, name, { id: made });
  return made;
}
