import { createHash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { isFinished, type Operation, type ResourceView } from "../../schemas/api/bodies.ts";
import { actionsOf, actionsToApprove } from "../../schemas/api/plan.ts";

export interface Document {
  kind: string;
  metadata: { name: string };
}

export type Send = (method: string, path: string, init: { body?: string; headers?: object }) => Promise<Response>;

export const refOf = ({ kind, metadata }: Document) => `${kind}/${metadata.name}`;
export const summariesOf = ({ plan }: Operation) => actionsOf(plan!).map(({ summary }) => summary);
/** Without the changes that are only to the service's own record. */
export const workOf = ({ plan }: Operation) =>
  actionsOf(plan!).flatMap(({ key, summary }) => (key.startsWith("record:") ? [] : summary));
export const changesOf = ({ plan }: Operation) => actionsOf(plan!).flatMap(({ changes }) => changes);
export const risksOf = ({ plan }: Operation) => actionsOf(plan!).map(({ risk }) => risk);

/** The HTTP API as a program would use it. */
export class Api {
  constructor(
    private readonly send: Send,
    private readonly betweenPolls: () => Promise<unknown> = () => setTimeout(10),
  ) {}

  async request(method: string, path: string, body?: unknown, headers?: object) {
    const response = await this.send(method, path, {
      body: typeof body === "string" ? body : JSON.stringify(body),
      headers,
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  /** The body of a reply that must be a success. */
  async ok(method: string, path: string, body?: unknown) {
    const reply = await this.request(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  }

  async follow({ id }: { id: string }): Promise<Operation> {
    for (;;) {
      const operation = await this.ok("GET", `/v1/operations/${id}`);
      if (isFinished(operation)) return operation;
      await this.betweenPolls();
    }
  }

  submit(document: Document, query = ""): Promise<Operation> {
    return this.ok("PUT", `/v1/resources/${refOf(document)}${query}`, document);
  }

  async apply(document: Document, query = "") {
    return this.follow(await this.submit(document, query));
  }

  async preview(document: Document) {
    return this.follow(await this.ok("PUT", `/v1/resources/${refOf(document)}?dryRun=true`, document));
  }

  /** Approves what an operation's plan holds, and returns the new operation without following it. */
  submitApproval({ resource: { kind, name, uid, generation }, plan }: Operation): Promise<Operation> {
    const actions = actionsToApprove(plan!).map(({ key }) => key);
    return this.ok("POST", `/v1/approvals/${kind}/${name}`, { uid, generation, actions });
  }

  async approve(operation: Operation) {
    return operation.state === "AwaitingApproval" ? this.follow(await this.submitApproval(operation)) : operation;
  }

  async requestDeletion(ref: string, query = "") {
    return this.follow(await this.ok("DELETE", `/v1/resources/${ref}${query}`));
  }

  async delete(ref: string) {
    return this.approve(await this.requestDeletion(ref));
  }

  async reconcile(ref: string) {
    return this.follow(await this.ok("POST", `/v1/checks/${ref}`));
  }

  /** `ref` may be "all". */
  pause(ref: string, body: object = {}) {
    return this.ok("PUT", `/v1/pauses/${ref}`, body);
  }

  resume(ref: string) {
    return this.ok("DELETE", `/v1/pauses/${ref}`);
  }

  /** Returns the operation that will end as cancelled, without following it. */
  cancel(ref: string, body: object = {}): Promise<Operation> {
    return this.ok("POST", `/v1/cancellations/${ref}`, body);
  }

  get(ref: string): Promise<ResourceView> {
    return this.ok("GET", `/v1/resources/${ref}`);
  }

  async status(ref: string) {
    return (await this.get(ref)).status;
  }

  async list(): Promise<ResourceView[]> {
    return (await this.ok("GET", "/v1/resources")).items;
  }

  async history(ref: string): Promise<Operation[]> {
    return (await this.ok("GET", `/v1/resources/${ref}/operations`)).items;
  }

  /** The stored one. */
  kubeconfig(ref: string): Promise<string> {
    return this.ok("POST", `/v1/break-glass/${ref}`);
  }

  /** Returns what a spec names the file by. */
  async upload(content: Buffer) {
    const sha256 = createHash("sha256").update(content).digest("hex");
    const { target } = await this.ok("POST", "/v1/uploads", { sha256, size: content.length });
    const reply = target && (await fetch(target.url, { method: "PUT", headers: target.headers, body: content }));
    if (reply && !reply.ok) throw new Error(`The upload was refused: ${await reply.text()}`);
    return { upload: sha256 };
  }
}
