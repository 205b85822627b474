import type { Failure } from "../../schemas/api/problem.ts";
import { toFailure } from "../errors.ts";

/** One thing that `doctor` looked at. Only a fault fails the command. */
export interface Finding extends Partial<Failure> {
  check: "endpoint" | "permission" | "schedule" | "credentials" | "resource";
  /** The permission or the resource. */
  subject?: string;
  status: "ok" | "info" | "fault";
  message: string;
}

export function faultOf(check: Finding["check"], error: unknown): Finding {
  return { check, status: "fault", ...toFailure(error) };
}
