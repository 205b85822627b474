import { addAbortListener } from "node:events";
import { ClientError } from "../errors.ts";
import type { Link } from "../service/link.ts";
import { type Signer, Transport } from "../transport.ts";

function interrupted(): ClientError {
  return new ClientError("Interrupted", "Stopped waiting. The service carries on with what it has accepted.", "");
}

export async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  let listener: Disposable | undefined;
  const aborted = new Promise<never>((_resolve, reject) => {
    // A turn later, since a workflow that is waiting has more to say about what it leaves.
    listener = signal && addAbortListener(signal, () => setImmediate(reject, interrupted()));
  });
  return await Promise.race([work, aborted]).finally(() => listener?.[Symbol.dispose]());
}

/** Once its signal has fired, it waits for no reply and sends nothing more, not even a retry. */
export class AbortableTransport extends Transport {
  constructor(
    { endpoint, signer }: Link,
    private readonly signal: AbortSignal | undefined,
  ) {
    const sign: Signer = (request) => (signal?.aborted ? Promise.reject(interrupted()) : signer(request));
    super(endpoint, Object.assign(sign, { checkCredentials: signer.checkCredentials }));
  }

  override send(...args: Parameters<Transport["send"]>): Promise<string> {
    return unlessAborted(super.send(...args), this.signal);
  }
}
