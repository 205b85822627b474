import { ApiRefusal, type SimulatedReply } from "../../reply.ts";
import { qualified, type ResourceType } from "../kinds.ts";

export function refusal(status: number, reason: string | undefined, message: string): ApiRefusal {
  return new ApiRefusal(status, message, reason);
}

export function noSuchPath(): ApiRefusal {
  return refusal(404, "NotFound", "the server could not find the requested resource");
}

export function notFound(type: ResourceType, name: string): ApiRefusal {
  return refusal(404, "NotFound", `${qualified(type)} "${name}" not found`);
}

export function conflict(type: ResourceType, name: string, why: string): ApiRefusal {
  return refusal(409, "Conflict", `Operation cannot be fulfilled on ${qualified(type)} "${name}": ${why}`);
}

export function invalid({ kind, group }: ResourceType, name: string, why: string): ApiRefusal {
  return refusal(422, "Invalid", `${qualified({ plural: kind, group })} "${name}" is invalid: ${why}`);
}

export function asStatus({ status: code, message, details: reason }: ApiRefusal): SimulatedReply {
  return {
    status: code,
    body: { kind: "Status", apiVersion: "v1", metadata: {}, status: "Failure", message, reason, code },
  };
}
