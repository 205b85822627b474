import { formatPath } from "../../../schemas/path.ts";
import type { Problem } from "../../../schemas/problem.ts";
import { digestOf } from "../../core/ids.ts";
import { ControlPlaneError } from "./api/http.ts";
import type { Body, Spec } from "./model.ts";
import type { Subject } from "./subject.ts";

/** `dryRun` is not documented. Unknown fields are refused, after the known ones are judged, so this makes sure. */
const UNKNOWN_FIELD = "slipwayTrial";

/** What Control Plane would refuse of a new object. Its lists of versions, regions and sizes are nowhere to be read. */
export async function tryOut(subject: Subject, spec: Spec, wanted: Body, creates: boolean): Promise<Problem[]> {
  const { api, kind, mark } = subject;
  const fields = kind.createFields({ ...wanted, [UNKNOWN_FIELD]: true });
  const name = `slipway-trial-${digestOf(mark)}`;
  try {
    await api.dryRun(kind.wire, { ...subject.envelopeOf(spec), ...fields, name });
    return [];
  } catch (error) {
    if (!(error instanceof ControlPlaneError) || error.status === 401) throw error;
    if (error.status === 403 && creates) return [{ message: error.message, remedy: error.remedy }];
    return error.status === 400 ? problemsIn(error) : [];
  }
}

function problemsIn({ message: whole, details, remedy }: ControlPlaneError): Problem[] {
  return (details.length > 0 ? details : [{ message: whole, path: [] }])
    .filter(({ message }) => !message.includes(UNKNOWN_FIELD))
    .map(({ message, path }) => ({
      ...(path.length > 0 && { field: formatPath(path[0] === "spec" ? path : ["spec", ...path]) }),
      message: `Control Plane would refuse it: ${message}.`,
      remedy,
    }));
}
