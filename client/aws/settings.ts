import { defaultProvider } from "@aws-sdk/credential-provider-node";
import { loadConfig } from "@smithy/core/config";
import { shellWord } from "../../schemas/values/words.ts";
import { ClientError, toFailure } from "../errors.ts";

// The SDK is bundled, so its warning about what later versions need is nothing that a user can act on.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";

const ignore = (): void => {};
const SILENT = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** What a flag or a context chose. The usual AWS settings fill in the rest. */
export interface AwsChoice {
  region?: string | undefined;
  profile?: string | undefined;
  onWarning?: ((text: string) => void) | undefined;
}

export type AwsCredentials = Awaited<ReturnType<ReturnType<typeof defaultProvider>>>;

/** Unlike the SDK's own lookup, this does not fall back on the metadata service. */
export async function regionOf({ region, profile }: AwsChoice): Promise<string | undefined> {
  const configured = loadConfig<string | undefined>(
    {
      environmentVariableSelector: (env) => env.AWS_REGION || env.AWS_DEFAULT_REGION || undefined,
      configFileSelector: (settings) => settings.region,
      default: undefined,
    },
    { profile },
  );
  return region ?? (await configured());
}

export function noRegion(purpose: string): ClientError {
  return new ClientError("NoAwsRegion", `An AWS region is needed to ${purpose}.`, "Pass --region, or set AWS_REGION.");
}

/** The SDK's default credential chain, which caches and renews what it finds, with a remedy for each failure. */
export function credentialsOf(choice: AwsChoice): () => Promise<AwsCredentials> {
  // A chosen profile wins over keys in the environment. The SDK's warning about that names AWS_PROFILE, which misleads.
  const logger = choice.profile === undefined ? choice.onWarning && { ...SILENT, warn: choice.onWarning } : SILENT;
  const chain = defaultProvider({ profile: choice.profile, logger, clientConfig: { region: choice.region } });
  return async () => {
    const credentials = await chain().catch((error: unknown) => {
      const { message } = toFailure(error);
      throw /expired/i.test(message) ? expired(choice) : missing(choice, message);
    });
    if (credentials.expiration && credentials.expiration.getTime() <= Date.now()) throw expired(choice);
    return credentials;
  };
}

export function expired(choice: AwsChoice): ClientError {
  const remedy = `Renew them, for example with "${loginCommand(choice)}", and run the command again.`;
  return new ClientError("AwsCredentialsExpired", "Your AWS credentials have expired.", remedy);
}

function missing(choice: AwsChoice, reason: string): ClientError {
  const profile = profileOf(choice);
  return new ClientError(
    "NoAwsCredentials",
    `No AWS credentials were found${profile ? ` for the profile "${profile}"` : ""}: ${reason}`,
    `Sign in with "${loginCommand(choice)}", choose a profile with --profile or AWS_PROFILE, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.`,
  );
}

function loginCommand(choice: AwsChoice): string {
  const profile = profileOf(choice);
  return `aws sso login${profile ? ` --profile ${shellWord(profile)}` : ""}`;
}

function profileOf({ profile }: AwsChoice): string | undefined {
  return profile ?? process.env.AWS_PROFILE;
}
