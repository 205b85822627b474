import { StateMachine } from "aws-local-stepfunctions";
import type { StepEvent, StepHandler } from "../../../lambdas/engine/worker.ts";
import type { AslState, Definition, Flow } from "../../../state-machines/asl.ts";

const LARGEST_PAYLOAD = 256 * 1024;
const MOST_EVENTS = 25_000;
/** AWS records three events for a Lambda call, beside the state's entry and exit. */
const EVENTS_PER_CALL = 3;

type Json = Parameters<StateMachine["run"]>[0];

export interface Execution {
  result: Promise<unknown>;
  abort(): void;
}

export interface InterpreterOptions {
  /** By the ARN that the definition names. */
  functions: Record<string, StepHandler>;
  /** Passes the time of a Wait state, for a service whose clock is not the system's. */
  wait?: ((seconds: number) => Promise<void>) | undefined;
}

// The interpreter is written for Node 22.
(Promise as { withResolvers?: unknown }).withResolvers ??= () => {
  const resolvers: Record<string, unknown> = {};
  resolvers.promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }));
  return resolvers;
};

/** Runs a definition in this process, held to AWS's limits on payloads and history so that tests meet them too. */
export function execute(definition: Definition, input: object, { functions, wait }: InterpreterOptions): Execution {
  let events = 0;
  const call = async (arn: string, event: Json): Promise<Json> => {
    const handler = functions[arn];
    if (handler === undefined) throw new Error(`No function is called ${arn}.`);
    events += EVENTS_PER_CALL;
    if (events > MOST_EVENTS) execution.abort();
    const result = acrossTheWire(await handler(acrossTheWire(event) as unknown as StepEvent));
    const waitSeconds = (result as { waitSeconds?: number } | null)?.waitSeconds;
    if (wait && waitSeconds) await wait(waitSeconds);
    return result;
  };

  const states = statesOf(definition);
  // A task without a handler here would call the real Lambda service.
  const taskResourceLocalHandlers = Object.fromEntries(
    states.flatMap(([name, state]) =>
      state.Type === "Task" ? [[name, (event: Json) => call(state.Resource, event)]] : [],
    ),
  );
  const waits = wait ? states.filter(([, state]) => state.Type === "Wait") : [];
  const waitTimeOverrides = Object.fromEntries(waits.map(([name]) => [name, 0]));

  const machine = new StateMachine(definition as unknown as ConstructorParameters<typeof StateMachine>[0], {
    validationOptions: { noValidate: true },
  });
  const execution = machine.run(acrossTheWire(input), { overrides: { taskResourceLocalHandlers, waitTimeOverrides } });
  void (async () => {
    for await (const _event of execution.eventLogs) events++;
  })();
  return execution;
}

function statesOf({ States }: Flow): [string, AslState][] {
  return Object.entries(States).flatMap(([name, state]): [string, AslState][] => [
    [name, state],
    ...(state.Type === "Map" ? statesOf(state.ItemProcessor) : []),
  ]);
}

function acrossTheWire(payload: unknown): Json {
  const text = JSON.stringify(payload ?? null);
  if (Buffer.byteLength(text) <= LARGEST_PAYLOAD) return JSON.parse(text);
  throw Object.assign(new Error("A payload is larger than 256 KiB."), { name: "States.DataLimitExceeded" });
}
