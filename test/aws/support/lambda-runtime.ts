import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { closeNow, listenOnLoopback } from "../../../local/listen.ts";
import { DeployedFunction, type FunctionDescription } from "./deployed-function.ts";

interface Options {
  folder: string;
  /** Where functions send their AWS calls. */
  endpoint(): string;
  /** Stands in for a Wait state. */
  wait(seconds: number): Promise<void>;
}

/** The other half of launcher.py: it runs the functions that moto is asked to invoke. */
export async function startLambdaRuntime({ folder, endpoint, wait }: Options) {
  const running = new Map<string, DeployedFunction>();
  const started: DeployedFunction[] = [];
  const output: string[] = [];

  const routes = {
    "/invoke": ({ arn, event }: { arn: string; event: unknown }) =>
      running.get(arn)?.invoke(event) ?? { isUnknown: true },
    "/wait": ({ seconds }: { seconds: number }) => wait(seconds),
    "/functions"(description: FunctionDescription) {
      if (running.has(description.arn)) return;
      const log = (text: string) => void output.push(text);
      const deployed = new DeployedFunction(description, { folder, endpoint: endpoint(), log });
      running.set(description.arn, deployed);
      started.push(deployed);
    },
  };
  const server = createServer(async (request, response) => {
    const reply = await routes[request.url as keyof typeof routes]((await json(request)) as never);
    response.end(JSON.stringify(reply ?? {}));
  });

  /** Ends every process. The next call fetches the function's code again, and starts cold. */
  async function discardCode() {
    running.clear();
    await Promise.all(started.map((each) => each.stop()));
  }

  return {
    url: await listenOnLoopback(server),
    /** Every function that has been invoked, and again each time that its code was fetched anew. */
    started,
    logs: () => output.join(""),
    discardCode,
    stop: () => Promise.all([closeNow(server), discardCode()]),
  };
}
