import type { MachinesSpec } from "../../../../../schemas/kinds/k0s/machines.ts";
import { secondsIn } from "../../../../../schemas/values/duration.ts";
import { count } from "../../../../../schemas/values/words.ts";
import { HOUR, SECOND } from "../../../../engine/clock.ts";
import { digestOf } from "../../../../engine/ids.ts";
import type { Stage } from "../../../../engine/provider.ts";
import { partOf, thingOf } from "../estate.ts";
import { fullName, isController, type Machine, type MachinesMemo } from "../memo.ts";
import { readyControllers } from "../observe.ts";
import { type AnyInput, action, type MachineAction, releasing, type Scene } from "./actions.ts";
import { needsBalancer } from "./firewall.ts";

/** Cluster API's example. One of three is within it, and half never is. */
const MOST_UNHEALTHY_SHARE = 0.4;

const termsOf = (spec: MachinesSpec | undefined): string | undefined =>
  spec?.healing.enabled ? digestOf(spec.healing) : undefined;

/** Healing deletes machines later on, so agreeing to it is a destructive action now. */
export function agreement({ spec: { machines }, memo }: Scene): MachineAction[] {
  const terms = termsOf(machines);
  if (terms === memo.healing) return [];
  const input = { machines: "agree", terms } as const;
  if (!machines || !terms) return [action("healing:off", "Stop replacing machines that die", input)];
  const summary = `From now on, replace machines that die without asking: at most ${count(machines.healing.perHour, "machine")} an hour`;
  return [action(`healing:${terms}`, summary, input, "destructive")];
}

/** During an unfinished change, a check goes by the older spec, which must not decide what a new machine is like. */
export function isStanding({ spec, memo }: Scene): boolean {
  return memo.healing !== undefined && memo.healing === termsOf(spec.machines) && memo.spec === digestOf(spec);
}

const underStandingApproval = (each: MachineAction): MachineAction => ({
  ...each,
  upkeep: true,
  ...(each.risk !== "safe" && { approval: "standing" }),
});

export function isUnreachable({ k0s }: Scene, { name }: Machine): boolean {
  return k0s?.unreachable.some(({ record }) => record.id === name) === true;
}

/** Undefined if it has no Node, or the cluster does not list it. */
function isNodeReady({ k0s, scope }: Scene, { name }: Machine): boolean | undefined {
  return (k0s && readyControllers(k0s))?.[0]?.facts.nodes.get(fullName(scope, name))?.isReady;
}

const isDeadAtVendor = ({ estate }: Scene, machine: Machine): boolean =>
  (thingOf(estate, machine)?.state ?? "off") === "off";

/** That the service cannot log in proves nothing. The cluster has to miss the machine too. */
function isDown(scene: Scene, machine: Machine): boolean {
  if (!isUnreachable(scene, machine) || isNodeReady(scene, machine) === true) return false;
  if (isController(machine)) return scene.silent?.includes(machine.name) === true;
  return isNodeReady(scene, machine) === false || isDeadAtVendor(scene, machine);
}

/** Why nothing may be healed now. */
function brakeOn(scene: Scene, ready: Machine[]): string | undefined {
  const { k0s, spec, memo, estate } = scene;
  const serving = k0s ? readyControllers(k0s) : [];
  const unhealthy = ready.filter((machine) => isUnreachable(scene, machine) || isNodeReady(scene, machine) === false);
  if (serving.length * 2 <= (serving[0]?.facts.members.size ?? 0)) return "the control plane has no quorum";
  if (needsBalancer(spec, memo) && !partOf(estate, memo, "balancer")) return "the load balancer is gone";
  if (unhealthy.length > ready.length * MOST_UNHEALTHY_SHARE)
    return `${unhealthy.length} of ${ready.length} machines are unhealthy`;
  return undefined;
}

export interface Healing {
  actions: MachineAction[];
  /** It is approved, and nothing hinders it. */
  isAtWork: boolean;
  hindrance?: string | undefined;
}

/** A machine that is down is noted, then restarted, and then replaced if the vendor too says that it is dead. */
export function healingOf(scene: Scene): Healing {
  const { spec, memo, estate, now } = scene;
  if (!isStanding(scene) || !spec.machines || !scene.isInstalled) return { actions: [], isAtWork: false };
  const { after, perHour } = spec.machines.healing;
  const ready = memo.machines.filter(({ state }) => state === "ready");
  const down = ready.filter((machine) => isDown(scene, machine));
  const brake = brakeOn(scene, ready);
  const note = ({ name }: Machine, isDown: boolean): MachineAction => ({
    ...action(`${isDown ? "down" : "up"}:${name}`, `Note that ${name} is ${isDown ? "down" : "back"}`, {
      machines: "note",
      name,
      isDown,
    }),
    host: name,
  });
  const notes = [
    ...ready
      .filter((machine) => machine.downSince && !isUnreachable(scene, machine))
      .map((machine) => note(machine, false)),
    ...down.filter(({ downSince }) => !downSince && !brake).map((machine) => note(machine, true)),
  ];
  const result = (actions: MachineAction[], why?: string): Healing => ({
    actions: [...notes, ...actions].map(underStandingApproval),
    isAtWork: why === undefined,
    hindrance:
      why && ready.some((machine) => isUnreachable(scene, machine)) ? `nothing is replaced, because ${why}` : undefined,
  });
  if (brake) return result([], brake);
  if (memo.machines.some(({ state }) => state !== "ready")) return result([]);

  const hasWaited = ({ downSince, restartedAt }: Machine): boolean =>
    now - (restartedAt ?? downSince ?? now) >= secondsIn(after) * SECOND;
  const due = down.filter(hasWaited);
  const unrestarted = due.find((machine) => !machine.restartedAt && thingOf(estate, machine));
  if (unrestarted) {
    const { name, id = "" } = unrestarted;
    const restart = action(
      `restart:${name}`,
      `Restart the machine ${name}`,
      { machines: "restart", name, id },
      "disruptive",
    );
    return result([{ ...restart, host: name }]);
  }
  const dead = due.find((machine) => isDeadAtVendor(scene, machine));
  if (dead === undefined) return result([], due.length > 0 ? "the vendor says that the machine runs" : undefined);
  if (memo.healedAt.filter((at) => now - at < HOUR).length >= perHour)
    return result([], `${count(perHour, "machine")} had to be in the last hour`);
  return result([{ ...releasing(dead, "which has died, and replace it", true), heals: true }]);
}

/** While a machine is being healed, the standing approval covers its departure and its successor's arrival. */
export function asHealing(stage: Stage<AnyInput>, { machines }: MachinesMemo): Stage<AnyInput> {
  const concerned = machines.filter(({ isHealing }) => isHealing);
  if (concerned.length === 0) return stage;
  const isCovered = ({ host, input, risk }: MachineAction): boolean =>
    concerned.some(({ name }) => name === host) ||
    (risk === "safe" &&
      ("machines" in input ? ["balance", "make-part"].includes(input.machines) : input.do === "retire-tokens"));
  return { ...stage, actions: stage.actions.map((each) => (isCovered(each) ? underStandingApproval(each) : each)) };
}
