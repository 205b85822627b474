import { secretInfoSchema } from "../../../schemas/api/bodies.ts";
import type { Requests } from "./requests.ts";

/** The values that specs name. */
export class Secrets {
  constructor(private readonly requests: Requests) {}

  list(): Promise<{ name: string }[]> {
    return this.requests.list(secretInfoSchema, "/v1/secrets");
  }

  async set(name: string, value: string): Promise<void> {
    await this.requests.send("PUT", `/v1/secrets/${name}`, { body: { value } });
  }

  async delete(name: string): Promise<void> {
    await this.requests.send("DELETE", `/v1/secrets/${name}`);
  }
}
