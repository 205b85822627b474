import { onTestFinished } from "vitest";
import type { ObserveContext } from "../../../../lambdas/engine/provider.ts";
import { Dialer } from "../../../../lambdas/vendors/ssh/dialer.ts";
import { loginOf } from "../../../../lambdas/vendors/ssh/login.ts";
import { connectionSecrets, idOf } from "../../../../schemas/kinds/k0s/connection.ts";
import { winRmSchema } from "../../../../schemas/kinds/k0s/winrm.ts";
import { valueAt, withValueAt } from "../../../../schemas/values/path.ts";

/** Opens connections from `winRM` blocks, as one step of an operation does. */
export function aDialer() {
  const context = { reveal: async ({ secretRef }) => secrets[Number(secretRef)], ssh: {} } as ObserveContext;
  const secrets: unknown[] = [];
  const dialer = new Dialer(context);
  onTestFinished(() => dialer.closeBastions());
  return async (block: object) => {
    const given = { winRM: winRmSchema.parse(block) };
    const host = connectionSecrets(given, [])
      .filter((field) => typeof valueAt(given, field) === "string")
      .reduce(
        (each, field) => withValueAt(each, field, { secretRef: `${secrets.push(valueAt(given, field)) - 1}` }),
        given,
      );
    const connection = await dialer.open({ id: idOf(host), ssh: loginOf(host, undefined) });
    onTestFinished(() => connection.close());
    return connection;
  };
}

export const dial = (block: object) => aDialer()(block);

export const failureOf = (work: Promise<unknown>) =>
  work.then(
    () => Promise.reject(new Error("It succeeded.")),
    (error) => ({ name: error.name, text: `${error.message} ${error.remedy}`, passes: "patienceSeconds" in error }),
  );
