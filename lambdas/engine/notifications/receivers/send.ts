import { unescape as decodePercents } from "node:querystring";
import type { Failure } from "../../../../schemas/api/problem.ts";
import { SECRET_FORMS, type SecretField } from "../../../../schemas/kinds/settings/notify.ts";
import { SECOND } from "../../clock.ts";
import { SlipwayError, toFailure } from "../../errors.ts";
import type { Ports } from "../../ports.ts";
import { INLINE_PREFIX, readSecret } from "../../secrets.ts";
import type { Message, Receiver } from "../records.ts";
import { PAGERDUTY_URL, pagerDutyBodies } from "./pagerduty.ts";
import { slackBody } from "./slack.ts";
import { signatureHeaders, webhookBody } from "./webhook.ts";

// A URL is a secret, and errors and replies may quote it. So a failure gives only a status or an error's code.

/** A test of PagerDuty makes two requests, and the API has to answer within 29 seconds. */
const TIMEOUT_SECONDS = 10;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export interface SendFault {
  failure: Failure;
  /** In milliseconds. */
  retryAfter?: number;
  /** The receiver might take another message. */
  isAboutMessage?: boolean;
}

/** One attempt. Returns undefined if the receiver has taken the message. */
export async function send(ports: Ports, receiver: Receiver, message: Message): Promise<SendFault | undefined> {
  const { vault, store, mode } = ports;
  const { to } = receiver;
  try {
    const url = new URL((await secretOf(ports, receiver, "url")) ?? PAGERDUTY_URL);
    if (mode === "sandbox" && !LOOPBACK.test(url.hostname)) {
      const remedy = "Give it a URL on 127.0.0.1, or use a service that is no sandbox.";
      return { failure: { code: "NotInSandbox", message: "A sandbox sends only to this machine.", remedy } };
    }
    const service = await store.serviceId();
    const bodies =
      to === "pagerduty"
        ? pagerDutyBodies(message, service, await secretOf(ports, receiver, "routingKey"))
        : [(to === "slack" ? slackBody : webhookBody)(message, service)];
    const sharedKey = await secretOf(ports, receiver, "signingKey");
    for (const body of bodies.map((each) => JSON.stringify(each))) {
      const headers =
        to === "webhook" && (await signatureHeaders(vault, receiver, { id: message.id, body, sharedKey }));
      const fault = await post(url, body, headers || {});
      if (fault) return fault;
    }
    return undefined;
  } catch (error) {
    if (error instanceof SlipwayError) return { failure: toFailure(error) };
    const message = `The service could not read what it needs to send (${codeOf(error)}).`;
    return { failure: { code: "NotSent", message, remedy: "Check that it can read its secret store." } };
  }
}

async function secretOf({ vault }: Ports, receiver: Receiver, field: SecretField): Promise<string | undefined> {
  const name = receiver[field];
  if (name === undefined) return undefined;
  const value = (await readSecret(vault, name)).trim();
  const { what, fits } = SECRET_FORMS[field];
  if (fits(value)) return value;
  throw new SlipwayError("SecretMalformed", `The secret "${name}" is not ${what}.`, {
    remedy: name.startsWith(INLINE_PREFIX) ? "Apply the file again." : `Replace it with: slipway secret set ${name}`,
  });
}

async function post(target: URL, body: string, headers: Record<string, string>): Promise<SendFault | undefined> {
  // `fetch` refuses a URL that has a user's name and password.
  const login = (target.username || target.password) && decodePercents(`${target.username}:${target.password}`);
  const url = Object.assign(new URL(target), { username: "", password: "" });
  const authorization = login && { Authorization: `Basic ${Buffer.from(login).toString("base64")}` };
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...headers, ...authorization },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_SECONDS * SECOND),
    });
    await response.body?.cancel().catch(() => undefined);
    return response.ok ? undefined : refusal(response);
  } catch (error) {
    const code = codeOf(error);
    const message = `It did not answer${code === "TimeoutError" ? ` within ${TIMEOUT_SECONDS} s` : ` (${code})`}.`;
    const remedy = "Check its URL, and that the service can reach it. Then run: slipway notify test";
    return { failure: { code: "ReceiverUnreachable", message, remedy } };
  }
}

function refusal({ status, headers }: Response): SendFault {
  const advice =
    status < 400
      ? "Redirects are not followed, so store the URL that it leads to."
      : status < 500 && status !== 429
        ? "Check its URL and its key."
        : "See that it is working.";
  const remedy = `${advice} Then run: slipway notify test`;
  return {
    failure: { code: "ReceiverRefused", message: `It answered with HTTP ${status}.`, remedy },
    retryAfter: (Number(headers.get("retry-after")) || 0) * SECOND,
    isAboutMessage: [400, 413, 422].includes(status),
  };
}

function codeOf(error: unknown): string {
  const { name, cause } = error as Error & { cause?: { code?: string } };
  return cause?.code ?? name;
}
