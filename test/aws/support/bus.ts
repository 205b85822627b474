import { EventBridgeClient, PutRuleCommand, PutTargetsCommand } from "@aws-sdk/client-eventbridge";
import { randomId } from "../../../lambdas/engine/ids.ts";
import { ACCOUNT, clientConfig, type Moto } from "./moto.ts";

interface BusEvent {
  "detail-type": string;
  detail: Record<string, unknown>;
}

/** Subscribes a log group to Slipway's events on the default bus. What it returns reads all that have arrived. */
export async function listenToBus(moto: Moto, region: string): Promise<() => Promise<BusEvent[]>> {
  const name = `listener-${randomId()}`;
  const logs = (operation: string) =>
    moto.call("logs", "/", { logGroupName: name }, { region, target: `Logs_20140328.${operation}` });
  const bus = new EventBridgeClient(clientConfig(moto.url, region));

  await logs("CreateLogGroup");
  await bus.send(new PutRuleCommand({ Name: name, EventPattern: JSON.stringify({ source: ["slipway"] }) }));
  const Arn = `arn:aws:logs:${region}:${ACCOUNT}:log-group:${name}`;
  await bus.send(new PutTargetsCommand({ Rule: name, Targets: [{ Id: "log", Arn }] }));
  return async () =>
    (await logs("FilterLogEvents")).events.map(({ message }: { message: string }) => JSON.parse(message));
}
