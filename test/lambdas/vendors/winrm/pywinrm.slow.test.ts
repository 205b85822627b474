/** An independent client, to show that the test server and our client do not merely share a mistake. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { folderWith } from "../../../cli/fixtures.ts";
import { serveWinRm, WAYS } from "../../../support/winrm/ways.ts";

const PYTHON = process.env.MOTO_PYTHON;

const CLIENT = `
import json, sys, winrm

def attempt(options, command="cat; sleep 0.7; echo careful >&2; exit 3", data=b"hello", shells=1, shell=None):
    try:
        client = winrm.Protocol(proxy=None, **options)
        opened = [client.open_shell() for _ in range(shells)][0]
        started = client.run_command(shell or opened, command)
        if data:
            client.send_command_input(opened, started, data, end=True)
        stdout, stderr, code = client.get_command_output(opened, started)
        client.cleanup_command(opened, started)
        client.close_shell(opened)
        return f"{code} {stdout.decode()} {stderr.decode().strip()}"
    except Exception as error:
        return f"{type(error).__name__}: {error}"

cases = json.loads(sys.argv[1])
print(json.dumps({name: attempt(**{**case, "data": b"hello" * case["data"]}) for name, case in cases.items()}))
`;

const FOR_PYWINRM = {
  // A command's silence outlasts this, so the fault that says so is checked too.
  maxTimeoutMs: 500,
  // With 1.3, Windows asks pywinrm for its certificate in a way that a Node server cannot.
  newestTls: "TLSv1.2",
} as const;

const RAN = "3 hello careful";
const REJECTED = "InvalidCredentialsError";
const CASES = [
  ...Object.entries(WAYS).map(([name, settings]) => ({ name, settings, outcome: RAN })),
  { name: "a wrong password", options: { password: "wrong" }, outcome: REJECTED },
  { name: "NTLM without sealing", options: { message_encryption: "never" }, outcome: REJECTED },
  { name: "NTLM without channel binding", settings: { https: true }, options: { send_cbt: false }, outcome: REJECTED },
  { name: "basic that is not encrypted", settings: { basic: true, negotiate: false }, outcome: REJECTED },
  { name: "too large an envelope", asks: { data: 80_000 }, outcome: "413" },
  {
    name: "too long a command line",
    asks: { command: "x".repeat(8191), data: 0 },
    outcome: "1  The command line is too long",
  },
  { name: "an unknown shell", asks: { shell: "0" }, outcome: "shell was not found" },
  { name: "too many shells", settings: { maxShellsPerUser: 2 }, asks: { shells: 3 }, outcome: "concurrent shells" },
] as { name: string; settings?: object; options?: object; asks?: object; outcome: string }[];

it.runIf(PYTHON)(
  "pywinrm gets into the test server in every way, and is refused what Windows refuses",
  async (context) => {
    const cases = {};
    for (const { name, settings, options, asks } of CASES) {
      const { gate, port, winRM, settings: all } = await serveWinRm({ ...settings, ...FOR_PYWINRM });
      const folder = folderWith(context, { ca: gate.authority.cert, ...gate.client });
      const signIn = all.certificate
        ? { transport: "certificate", cert_pem: join(folder, "cert"), cert_key_pem: join(folder, "key") }
        : { transport: all.negotiate ? "ntlm" : "basic", username: winRM.user, password: all.account.password };
      const endpoint = `${all.https ? "https" : "http"}://127.0.0.1:${port}/wsman`;
      cases[name] = {
        data: 1,
        ...asks,
        options: { endpoint, ca_trust_path: join(folder, "ca"), ...signIn, ...options },
      };
    }
    const { stdout } = await promisify(execFile)(PYTHON!, ["-c", CLIENT, JSON.stringify(cases)], { env: {} });
    const expected = CASES.map(({ name, outcome }) => [name, expect.stringContaining(outcome)]);
    expect(JSON.parse(stdout)).toEqual(Object.fromEntries(expected));
  },
);
