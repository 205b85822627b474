import type { Operation, ResourceSummary } from "../../schemas/api/bodies.ts";
import type { FieldProblem } from "../../schemas/api/problem.ts";
import { isPolicy, type Pace, paceShape, ROLLOUT_LIMITS } from "../../schemas/api/rollouts.ts";
import type { Fleet } from "../../schemas/formats/index.ts";
import { relationsOf } from "../../schemas/kinds/dependencies.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { SETTINGS } from "../../schemas/kinds/settings/kind.ts";
import { check, closed } from "../../schemas/values/check.ts";
import { assignWaves } from "../../schemas/waves/assign.ts";
import type { Candidate, Wave } from "../../schemas/waves/model.ts";
import type { PreparedResource } from "../apply.ts";
import { ClientError } from "../errors.ts";
import { hasActions, isUnchangedSettings } from "../previews.ts";
import { refString } from "../refs.ts";
import type { OpenRollout } from "./replacement.ts";
import { labelReader } from "./selection.ts";

export interface RolloutPlan {
  pace: Pace;
  /** Empty if the files have only taken back what the replaced rollouts had yet to apply. */
  waves: Wave<Candidate>[];
  /** The IDs of the previews that the service needs, to come to the same waves. */
  previews: string[];
  /** The IDs of the rollouts that end when this one is accepted. */
  replaces: string[];
}

export function parsePace(waves: string[], soak: string | undefined): Pace {
  const checked = check(closed(paceShape), { waves, soak });
  if (checked.ok) return checked.value;
  throw refusal(checked.problems);
}

export function paceOf(
  { policy }: Fleet,
  options: { pace?: Pace | false | undefined; claim?: unknown },
): Pace | undefined {
  const pace = options.pace ?? (policy && { waves: policy.policy.spec.waves, soak: "0s" });
  if (!pace || !options.claim) return pace || undefined;
  const message = "An adoption changes nothing that could be soaked, so it cannot go in waves.";
  throw new ClientError("InvalidArguments", message, "Choose what to adopt with -l, and add --no-waves.");
}

interface Previewed {
  fleet: Fleet;
  pace: Pace;
  previews: Operation[];
  replaced: OpenRollout[];
  prepared: PreparedResource[];
  stored: ResourceSummary[];
}

/** Gives nothing if there is nothing to roll out. */
export function planRollout(previewed: Previewed): RolloutPlan | undefined {
  const { fleet, pace, replaced } = previewed;
  const previews = previewed.previews.filter((preview) => !isUnchangedSettings(preview));
  if (previews.some(({ resource }) => resource.kind === SETTINGS.kind))
    return refuseSettingsInWaves(previews, replaced);
  const candidates = candidatesOf({ ...previewed, previews });
  const assign = (some: Candidate[]): Wave<Candidate>[] => {
    const assigned = assignWaves(pace, some);
    if (!assigned.ok) throw refusal(assigned.problems, isPolicy(pace.waves) ? fleet.policy : undefined);
    return some.some(({ upToDate, isUnproven }) => !upToDate || isUnproven) ? assigned.value : [];
  };
  const members = new Set(assign(candidates).flatMap((wave) => wave.members));
  if (members.size + replaced.length === 0) return undefined;

  // The waves that are shown come from just what the service is sent. Only typed ones need what they do not take.
  const needed = candidates.filter((each) => !isPolicy(pace.waves) || members.has(each) || each.leftTo);
  if (needed.length > ROLLOUT_LIMITS.members) {
    const message = `A rollout takes up to ${ROLLOUT_LIMITS.members} resources, and these are ${needed.length}.`;
    throw new ClientError("InvalidArguments", message, "Split them into several rollouts, with -l.");
  }
  return {
    pace,
    waves: assign(needed),
    previews: needed.map(({ preview }) => preview),
    replaces: replaced.map(({ id }) => id),
  };
}

/** The settings bind every wave, so a change to them goes alone. */
function refuseSettingsInWaves(previews: Operation[], replaced: OpenRollout[]): undefined {
  if (replaced.length === 0 && previews.every((each) => each.resource.kind === SETTINGS.kind || !hasActions(each)))
    return;
  const remedy = "Apply the settings first, with -f and their file alone, and then the rest.";
  throw new ClientError(
    "InvalidArguments",
    "The settings cannot change in the same rollout as other resources.",
    remedy,
  );
}

function candidatesOf({ previews, replaced, prepared, stored }: Previewed): (Candidate & { preview: string })[] {
  const files = new Map(prepared.map(({ resource }) => [refString(resource), resource]));
  const storedRelations = new Map(stored.map((each) => [refString(each), each.relations]));
  const labelsOf = labelReader([...files.values()], stored);
  const unproven = new Set(
    replaced
      .flatMap(({ unfinished }) => unfinished)
      .flatMap(({ resource, isUnproven }) => (isUnproven ? resource : [])),
  );
  return previews.map((preview) => {
    const ref = formatRef(preview.resource);
    const file = files.get(ref);
    return {
      ref,
      preview: preview.id,
      labels: file ? labelsOf(file) : {},
      relations: file ? relationsOf(file) : storedRelations.get(ref),
      upToDate: preview.leftTo !== undefined || (file !== undefined && !hasActions(preview)),
      isDeletion: file === undefined,
      isUnproven: unproven.has(ref),
      leftTo: preview.leftTo,
    };
  });
}

/** Names each problem by its place in the policy, or by the option that it is in. */
function refusal(found: FieldProblem[], policy?: Fleet["policy"]): ClientError {
  const problems = found.map(({ path, message, remedy }) => ({
    ...(policy ? policy.locate(["spec", ...path]) : { field: `--${path[0]}` }),
    message,
    remedy,
  }));
  return new ClientError("InvalidArguments", "It cannot be rolled out like this.", "Nothing was changed.", problems);
}
