import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { closeNow, listenOnLoopback } from "../../../local/listen.ts";
import type { Account } from "./account.ts";
import type { Answer } from "./custom-resources.ts";
import { ACCOUNT, REGION } from "./moto.ts";
import type { DeployedStack } from "./stack.ts";

/** Sends the request that CloudFormation would in the deploy, and moto does not. `changes` go over its properties. */
export async function takeUp(account: Account, stack: DeployedStack, changes: object = {}, inStack = "Slipway") {
  const { moto } = stack;
  const resources = await moto.resourcesOf("Slipway", REGION);
  const { Resources } = await moto.templateOf("Slipway");
  const { Properties } = Resources[Object.keys(Resources).find((id) => id.includes("TakeUpData"))!];
  const properties = JSON.parse(JSON.stringify(Properties), (_key, node) => {
    if (node?.["Fn::Join"]) return node["Fn::Join"][1].join("");
    const role = node?.["Fn::GetAtt"] && resources.find(({ logicalId }) => logicalId === node["Fn::GetAtt"][0]);
    return role ? `arn:aws:iam::${ACCOUNT}:role/${role.id}` : node?.Ref === "AWS::Partition" ? "aws" : node;
  });

  let answer: unknown;
  const server = createServer(async (request, response) => {
    answer = await json(request);
    response.end();
  });
  account.rewriteReplies(({ service }, content) =>
    service === "cloudformation" ? Buffer.from(`${content}`.replace("CREATE_COMPLETE", "CREATE_IN_PROGRESS")) : content,
  );
  await moto
    .call("lambda", `/2015-03-31/functions/${stack.functionOf("TakeUp")}/invocations`, {
      RequestType: "Create",
      StackId: await moto.stackIdOf(inStack),
      ResponseURL: await listenOnLoopback(server),
      ResourceProperties: { ...properties, ...changes },
    })
    .finally(() => closeNow(server));
  const { Status, Reason } = answer as Answer;
  return { Status, Reason };
}
