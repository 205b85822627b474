import { credentialInfoSchema } from "../../../schemas/api/bodies.ts";
import type { CredentialRef } from "../../../schemas/kinds/vendors.ts";
import type { Requests } from "./requests.ts";

/** The providers' tokens. */
export class Credentials {
  constructor(private readonly requests: Requests) {}

  list(): Promise<CredentialRef[]> {
    return this.requests.list(credentialInfoSchema, "/v1/credentials");
  }

  async set({ provider, name }: CredentialRef, value: string): Promise<void> {
    await this.requests.send("PUT", `/v1/credentials/${provider}/${name}`, { body: { value } });
  }

  async delete({ provider, name }: CredentialRef): Promise<void> {
    await this.requests.send("DELETE", `/v1/credentials/${provider}/${name}`);
  }
}
