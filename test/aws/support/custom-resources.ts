import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { closeNow, listenOnLoopback } from "../../../local/listen.ts";
import { isAllowed } from "../../support/iam.ts";
import type { Account } from "./account.ts";
import { ACCOUNT, REGION } from "./moto.ts";
import type { DeployedStack } from "./stack.ts";

export interface Answer {
  Status: string;
  Reason?: string;
  PhysicalResourceId: string;
  Data?: Record<string, string>;
}

interface Sending {
  /** The physical ID, which a Create lacks. */
  id?: string;
  logicalId?: string;
  /** The stack's. */
  status?: string;
  /** Once this holds, an hour passes. */
  timeOutWhen?: () => unknown;
}

/**
 * CloudFormation's side of the custom resources in `stackName`, which moto leaves out, and the gateway through which their
 * handler calls `service`. It lets through only what the handler's deployed policies allow.
 */
export async function cloudFormationFor(account: Account, service: DeployedStack, stackName: string) {
  const { moto } = service;
  const resources = await moto.resourcesOf(stackName, REGION);
  const functionOf = (id: string) =>
    resources.find(({ type, logicalId }) => type === "AWS::Lambda::Function" && logicalId.includes(id))!.id;
  const invoke = (id: string, event: object) =>
    moto.call("lambda", `/2015-03-31/functions/${functionOf(id)}/invocations`, event);
  const stackId = await moto.stackIdOf(stackName);
  const apiId = /\/\/(\w+)/.exec(Object.values(service.outputs).find((value) => value.startsWith("https:"))!)![1];

  const answers = new Map<string, Answer>();
  /** As `PUT /v1/...`, with the query. */
  const requests: string[] = [];
  const faults: { match: RegExp; status: number; isAfter?: boolean }[] = [];
  const server = createServer(async (request, response) => {
    const { method = "", url = "", headers } = request;
    const body = await text(request);
    if (url.startsWith("/answers/")) {
      const fits = Buffer.byteLength(body) <= 4096 && !headers["content-type"];
      if (fits) answers.set(url, JSON.parse(body));
      return void response.writeHead(fits ? 200 : 400).end();
    }
    const signer = account.lambda.started.find(({ accessKey }) => headers.authorization?.includes(`=${accessKey}/`));
    const resource = `arn:aws:execute-api:${REGION}:${ACCOUNT}:${apiId}/$default/${method}${url.split("?")[0]}`;
    if (!isAllowed(signer?.description.statements ?? [], { action: "execute-api:Invoke", resource })) {
      return void response.writeHead(403).end();
    }
    const at = faults.findIndex(({ match }) => match.test(`${method} ${url}`));
    const [fault] = at < 0 ? [] : faults.splice(at, 1);
    if (fault && !fault.isAfter) return void response.writeHead(fault.status).end();
    const reply = await service.send(method, url, { body: body || undefined, headers });
    requests.push(`${method} ${url}`);
    response.writeHead(fault?.status ?? reply.status).end(fault ? undefined : await reply.text());
  });
  const url = await listenOnLoopback(server);

  let stackStatus = "";
  account.rewriteReplies(({ service: called }, content) =>
    called === "cloudformation" ? Buffer.from(`${content}`.replace(/(?<=<StackStatus>)\w+/, stackStatus)) : content,
  );

  return {
    requests,
    /** Each answers one request: in the service's place or, with `isAfter`, once the service has acted. */
    faults,
    stop: () => closeNow(server),

    async send(type: "Create" | "Update" | "Delete", properties: object, sending: Sending = {}): Promise<Answer> {
      const { id, logicalId = "Cluster", status = `${type.toUpperCase()}_IN_PROGRESS`, timeOutWhen } = sending;
      const RequestId = randomUUID();
      const request = {
        RequestType: type,
        RequestId,
        StackId: stackId,
        LogicalResourceId: logicalId,
        PhysicalResourceId: id,
        ResponseURL: `${url}/answers/${RequestId}`,
        ResourceProperties: { ...properties, Endpoint: url, RootStack: stackId },
      };
      stackStatus = status;
      requests.length = 0;
      if (timeOutWhen) {
        // In the state machine's place, since only its state says when the work began.
        let job = { request, waitSeconds: 1 };
        while (job.waitSeconds > 0) {
          job = await invoke("Step", {
            step: "advance",
            input: { ...job, ...(timeOutWhen() ? { startedAt: 1 } : {}) },
          });
        }
      } else {
        await invoke("Starter", request);
      }
      await expect.poll(() => answers.has(`/answers/${RequestId}`), { timeout: 180_000 }).toBe(true);
      return answers.get(`/answers/${RequestId}`)!;
    },
  };
}
