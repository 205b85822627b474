export interface SimulatedReply {
  status: number;
  /** A string is sent as it is, and anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export function ok(body: unknown): SimulatedReply {
  return { status: 200, body };
}

/** A request that the vendor would turn down. Without a message, the status's standard one is sent. */
export class ApiRefusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly status: number,
    message?: string,
    readonly details?: unknown,
  ) {
    super(message);
  }
}

export function orNotFound<T>(value: T | undefined): T {
  if (value === undefined) throw new ApiRefusal(404);
  return value;
}
