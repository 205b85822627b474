import type { ServiceInfo } from "../../schemas/api/bodies.ts";
import type { ClientContext } from "../io.ts";

/** A client's context with what it takes to prepare resources: where they are going, and where they come from. */
export interface Connection extends ClientContext {
  service: ServiceInfo;
  /** How people know the service: its URL, or the folder of an embedded one. */
  place: string;
  env: NodeJS.ProcessEnv;
  keyOwner: KeyOwner;
}

/** The person whose private keys a spec names. One who cannot be asked has only `warn`. */
export interface KeyOwner {
  warn(text: string): void;
  askPassphrase?(label: string): Promise<string>;
  /** Throws unless they agree. */
  requireYes?(question: string): Promise<void>;
}
