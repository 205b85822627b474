import { Sha256 } from "@smithy/core/checksum";
import { SignatureV4 } from "@smithy/signature-v4";
import { isLoopback, type Signer } from "../transport.ts";
import { type AwsChoice, credentialsOf, noRegion, regionOf } from "./settings.ts";

/** Signs for API Gateway. A loopback endpoint may be no gateway at all, so with no region it gets no signer. */
export async function awsSigner(endpoint: URL, choice: AwsChoice): Promise<Signer | undefined> {
  const region = await regionOf(choice);
  if (isLoopback(endpoint)) {
    if (!region) return undefined;
    // Only this variable keeps the credential chain from waiting for the metadata service.
    process.env.AWS_EC2_METADATA_DISABLED = "true";
  }
  if (!region) throw noRegion(`sign requests to ${endpoint.host}`);

  const credentials = credentialsOf({ ...choice, region });
  const signature = new SignatureV4({ service: "execute-api", region, credentials, sha256: Sha256 });
  const sign: Signer = async ({ method, url, headers, body }) => {
    const signed = await signature.sign({
      method,
      protocol: url.protocol,
      hostname: url.hostname,
      path: url.pathname,
      query: Object.fromEntries(url.searchParams),
      headers: { ...headers, host: url.host },
      body,
    });
    return signed.headers;
  };
  sign.checkCredentials = async () => (await import("./stack.ts")).checkCredentials({ ...choice, region });
  return sign;
}
