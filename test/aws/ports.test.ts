import { randomUUID } from "node:crypto";
import { CreateSecretCommand, DeleteSecretCommand, PutSecretValueCommand } from "@aws-sdk/client-secrets-manager";
import { StopExecutionCommand } from "@aws-sdk/client-sfn";
import { beforeAll, describe, expect, it } from "vitest";
import { describePorts } from "../ports/suites.ts";
import { anItem } from "../ports/table.ts";
import { aName } from "../ports/vault.ts";
import { aRun } from "../ports/workflows.ts";
import { awsAdapters } from "./support/adapters.ts";
import { startMoto } from "./support/moto.ts";
import { type AwsProxy, startProxy } from "./support/proxy.ts";

let aws: Awaited<ReturnType<typeof awsAdapters>>;
let proxy: AwsProxy;

beforeAll(async () => {
  const moto = await startMoto();
  proxy = await startProxy(moto.url);
  aws = await awsAdapters(proxy.url);
  return () => Promise.all([proxy.stop(), moto.stop()]);
});

describePorts(() => aws);

describe("a reply that is lost, so that the SDK repeats the call", () => {
  /** Also proves that the call was repeated, unchanged. */
  async function losing<T>(operation: string, work: () => Promise<T>, meanwhile?: () => unknown) {
    const start = proxy.calls.length;
    proxy.loseNextReply(operation, meanwhile);
    const result = await work();
    const [first, ...later] = proxy.calls.slice(start).filter((call) => call.operation === operation);
    expect(later.map(({ body }) => body)).toContain(first!.body);
    return result;
  }

  it("still counts as the write or the delete of an item", async () => {
    const item = anItem();
    expect(await losing("PutItem", () => aws.table.put(item, undefined))).toBe(true);
    expect(await losing("DeleteItem", () => aws.table.delete(item, item.version))).toBe(true);
  });

  it.each(["CreateSecret", "PutSecretValue"])("does not let %s undo a later value", async (operation) => {
    const name = aName();
    if (operation === "PutSecretValue") await aws.vault.put(name, "old");
    await losing(
      operation,
      () => aws.vault.put(name, "A"),
      () => aws.vault.put(name, "B"),
    );
    expect(await aws.vault.get(name)).toBe("B");
  });

  it("still deletes a secret, and still brings it back", async () => {
    const name = aName();
    await aws.vault.put(name, "old");
    await losing("DeleteSecret", () => aws.vault.delete(name));
    expect(await aws.vault.has(name)).toBe(false);
    await losing("RestoreSecret", () => aws.vault.put(name, "new"));
    expect(await aws.vault.get(name)).toBe("new");
  });

  it("starts one execution, even if that has ended by then", async () => {
    const run = aRun();
    const executionArn = `${aws.machines.reconcile.replace(":stateMachine:", ":execution:")}:${run.runId}`;
    await losing(
      "StartExecution",
      () => aws.workflows.startReconcile(run),
      () => aws.sfn.send(new StopExecutionCommand({ executionArn })),
    );
    const inputs = await aws.inputsOf("reconcile");
    expect(inputs.filter((input) => JSON.stringify(input).includes(run.runId))).toEqual([run]);
  });
});

describe("a write to a Secrets Manager that lags", () => {
  it.each(["ResourceNotFoundException", "InvalidRequestException"])("gets past a passing %s", async (error) => {
    const name = aName();
    await aws.vault.put(name, "old");
    await aws.vault.delete(name);
    proxy.refuseNext("PutSecretValue", error);
    await aws.vault.create(name, "new");
    expect(await aws.vault.get(name)).toBe("new");
  });
});

// The Vault suite proves little on a Secrets Manager that is more lenient than the real one.
describe("the stand-in for Secrets Manager", () => {
  it("refuses a request token that comes again with another value", async () => {
    const [Name, ClientRequestToken] = [aName(), randomUUID()];
    await aws.secrets.send(new CreateSecretCommand({ Name, ClientRequestToken, SecretString: "A" }));
    const put = new PutSecretValueCommand({ SecretId: Name, ClientRequestToken, SecretString: "B" });
    await expect(aws.secrets.send(put)).rejects.toMatchObject({ name: "ResourceExistsException" });
  });

  it("refuses to write to a deleted name", async () => {
    const Name = aName();
    const create = () => aws.secrets.send(new CreateSecretCommand({ Name, SecretString: "A" }));
    const put = () => aws.secrets.send(new PutSecretValueCommand({ SecretId: Name, SecretString: "B" }));
    await create();
    await aws.secrets.send(new DeleteSecretCommand({ SecretId: Name }));
    for (const write of [create, put]) await expect(write()).rejects.toMatchObject({ name: "InvalidRequestException" });
  });
});
