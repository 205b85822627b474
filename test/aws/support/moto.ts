import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { CloudFormationClient, DeleteStackCommand, GetTemplateCommand } from "@aws-sdk/client-cloudformation";

export const ACCOUNT = "123456789012";
export const REGION = "us-east-1";

const LAUNCHER = fileURLToPath(new URL("launcher.py", import.meta.url));

export function python(): string {
  const path = process.env.MOTO_PYTHON;
  if (!path) throw new Error("Set MOTO_PYTHON to a Python that has the packages in test/aws/requirements.txt.");
  return path;
}

/** For a child process, in place of this machine's settings: it can find no real credentials and no real endpoint. */
export const isolatedEnv = (endpoint: string, region = REGION, accessKey = "test") => ({
  PATH: process.env.PATH,
  AWS_ACCESS_KEY_ID: accessKey,
  AWS_SECRET_ACCESS_KEY: "test",
  AWS_REGION: region,
  AWS_DEFAULT_REGION: region,
  AWS_ENDPOINT_URL: endpoint,
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_CONFIG_FILE: "/dev/null",
  AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
});

export const clientConfig = (endpoint: string, region = REGION) => ({
  endpoint,
  region,
  credentials: { accessKeyId: "test", secretAccessKey: "test" },
});

export type Moto = Awaited<ReturnType<typeof startMoto>>;

export async function startMoto(runtimeUrl?: string) {
  const child = spawn(python(), ["-B", LAUNCHER, ...(runtimeUrl ? [runtimeUrl] : [])], {
    env: isolatedEnv("http://127.0.0.1:1"),
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exit = once(child, "exit");
  const [port] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    exit.then(() => Promise.reject(new Error("moto did not start."))),
  ]);
  const url = `http://127.0.0.1:${port}`;
  const stacks = new CloudFormationClient(clientConfig(url));

  // For services whose SDK clients are not dependencies. moto checks no signature, but routes by its scope.
  function post(service: string, region: string, path: string, body: string | URLSearchParams, headers = {}) {
    const scope = `test/20260101/${region}/${service}/aws4_request`;
    const Authorization = `AWS4-HMAC-SHA256 Credential=${scope}, SignedHeaders=host, Signature=0`;
    return fetch(url + path, { method: "POST", body, headers: { Authorization, ...headers } });
  }

  return {
    url,

    async call(service: string, path: string, body: unknown, { region = REGION, target = "" } = {}) {
      const headers = target
        ? { "Content-Type": "application/x-amz-json-1.1", "X-Amz-Target": target }
        : { "Content-Type": "application/json" };
      const response = await post(service, region, path, JSON.stringify(body), headers);
      const text = await response.text();
      if (!response.ok || response.headers.has("x-amz-function-error")) {
        throw new Error(`${service}${path} answered ${response.status}: ${text}`);
      }
      return JSON.parse(text || "{}");
    },

    async resourcesOf(StackName: string, region: string) {
      const query = new URLSearchParams({ Action: "ListStackResources", StackName });
      const members = (await (await post("cloudformation", region, "/", query)).text()).split("<member>").slice(1);
      return members.map((member) => {
        const field = (name: string) => new RegExp(`<${name}>([^<]*)`).exec(member)?.[1] ?? "";
        return { type: field("ResourceType"), logicalId: field("LogicalResourceId"), id: field("PhysicalResourceId") };
      });
    },

    async stackIdOf(StackName: string) {
      const query = new URLSearchParams({ Action: "DescribeStacks", StackName });
      return /<StackId>([^<]*)/.exec(await (await post("cloudformation", REGION, "/", query)).text())![1]!;
    },

    async templateOf(StackName: string) {
      const { TemplateBody } = await stacks.send(new GetTemplateCommand({ StackName }));
      return JSON.parse(TemplateBody!);
    },

    deleteStack: (StackName: string) => stacks.send(new DeleteStackCommand({ StackName })),

    async stop() {
      child.stdin.end();
      await exit;
    },
  };
}
