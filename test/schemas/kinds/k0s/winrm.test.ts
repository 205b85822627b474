import { describe, expect, it } from "vitest";
import { idOf } from "../../../../schemas/kinds/k0s/connection.ts";
import { listenerOf, winRmSchema, winRmWarnings } from "../../../../schemas/kinds/k0s/winrm.ts";
import { check } from "../../../../schemas/values/check.ts";
import { formatPath } from "../../../../schemas/values/path.ts";

const block = (fields: object) => ({ address: "Win1", password: "p", ...fields });
const CLIENT = { cert: "c", key: "k" };

describe("winRM", () => {
  it.for([
    [{}, 5985, false],
    [{ useHTTPS: true }, 5986, true],
    [{ port: 5986 }, 5986, true],
    [{ port: 443, useHTTPS: true }, 443, true],
  ] as const)("with %o has port %i, and HTTPS is %s", ([fields, port, useHTTPS]) => {
    const winRM = winRmSchema.parse(block(fields));
    expect([listenerOf(winRM), idOf({ winRM })]).toEqual([{ port, useHTTPS }, `win1:${port}`]);
  });

  it.for([
    [{ password: undefined }, ["password is required"]],
    [{ user: "a:b" }, ["user is not a user name"]],
    [{ port: 5986, certPath: "c" }, ["certPath needs its private key"]],
    [{ port: 5986, key: "k" }, ["key needs its certificate"]],
    [{ port: 5986, caCert: "c", caCertPath: "c" }, ["caCertPath cannot be used together with caCert"]],
    [
      { caCertPath: "c", tlsServerName: "a" },
      ["caCertPath applies only to HTTPS", "tlsServerName applies only to HTTPS"],
    ],
    [CLIENT, ["cert applies only to HTTPS"]],
    [{ bastion: { address: "gate", password: "p" } }, ["bastion.password is not a known field"]],
  ] as const)("refuses %o", ([fields, expected]) => {
    const result = check(winRmSchema, block(fields));
    expect(result.ok || result.problems.map(({ path, message }) => `${formatPath(path)} ${message}`)).toEqual(expected);
  });

  it.for([
    [{}, ["over plain HTTP"]],
    [{ useNTLM: true, insecure: true }, []],
    [{ useHTTPS: true }, []],
    [{ useHTTPS: true, insecure: true }, ["pose as the host"]],
    [{ useHTTPS: true, insecure: true, caCert: "c" }, ["pose as the host", "against no CA"]],
    [{ useHTTPS: true, ...CLIENT }, ["takes precedence"]],
  ] as const)("with %o warns of %o", ([fields, expected]) => {
    expect(winRmWarnings(winRmSchema.parse(block(fields)))).toEqual(
      expected.map((text) => expect.stringContaining(text)),
    );
  });
});
