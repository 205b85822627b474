import { MACHINES_FUNCTION } from "../../schemas/workers.ts";
import { answerBatch } from "../aws/machines.ts";
import { credentialPorts } from "../aws/ports.ts";
import { SECOND } from "../engine/clock.ts";
import { answerCalls, type Call, type Reply } from "../vendors/machines/calls.ts";
import { machineDrivers } from "./machine-drivers.ts";

/** A vendor that hangs is given up on before Lambda would end the whole batch. */
const ANSWER_SECONDS = MACHINES_FUNCTION.timeoutSeconds - 10;

const ports = credentialPorts(process.env);

export function handler(event: { calls: Call[] }): Promise<Reply[]> {
  const drivers = machineDrivers(process.env, ports.clock.now() + ANSWER_SECONDS * SECOND);
  return answerBatch(answerCalls(ports, drivers), ports.log, event);
}
