import type * as z from "zod";
import type { HttpRequest, RequestOptions, Transport } from "../../../client/transport.ts";
import { pageOf } from "../../../schemas/api/bodies.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import { parseJson } from "../../../schemas/values/json.ts";
import { CliError } from "../../errors.ts";

/** Requests whose replies are checked against a schema. */
export class Requests {
  constructor(private readonly transport: Transport) {}

  /** Gives the reply as text. */
  send(method: HttpRequest["method"], path: string, options?: RequestOptions): Promise<string> {
    return this.transport.send(method, path, options);
  }

  async call<T>(
    schema: z.ZodType<T>,
    method: HttpRequest["method"],
    path: string,
    options?: RequestOptions,
  ): Promise<T> {
    const reply = schema.safeParse(parseJson(await this.send(method, path, options)));
    if (reply.success) return reply.data;
    const message = `The answer to ${method} ${path} is not one that this CLI understands.`;
    throw new CliError("UnexpectedReply", message, "Check the endpoint, and use a CLI of the service's version.");
  }

  /** Reads every page. */
  async list<T>(item: z.ZodType<T>, path: string): Promise<T[]> {
    const items: T[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.call(pageOf(item), "GET", path, { query: { cursor } });
      items.push(...page.items);
      cursor = page.next;
    } while (cursor !== undefined);
    return items;
  }
}

/** Names are checked before they get here, and need no escaping. */
export function pathOf(collection: string, { kind, name }: Ref): string {
  return `/v1/${collection}/${kind}/${name}`;
}
