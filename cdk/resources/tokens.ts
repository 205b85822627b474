import { Token, Tokenization } from "aws-cdk-lib";
import { isRecord, type Path, withValueAt } from "../../schemas/values/path.ts";
import type { TokenProperty } from "./properties.ts";

export interface FoundToken {
  path: Path;
  value: unknown;
}

/** The values that are known only during a deploy. */
export function tokensIn(value: unknown, path: Path = []): FoundToken[] {
  if (Token.isUnresolved(value)) return [{ path, value }];
  if (Array.isArray(value)) return value.flatMap((item, index) => tokensIn(item, [...path, index]));
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, child]) =>
    Token.isUnresolved(key) ? { path, value: { [key]: child } } : tokensIn(child, [...path, key]),
  );
}

/** Whether its type is known, so that the handler can undo CloudFormation's turning it into text. */
export function isTyped({ value }: FoundToken): boolean {
  return !Tokenization.isResolvable(value) && !isRecord(value);
}

export function splitTokens(resource: unknown): { Resource: string; Tokens: TokenProperty[] } {
  const tokens = tokensIn(resource);
  return {
    Resource: JSON.stringify(tokens.reduce((rest, { path }) => withValueAt(rest, path, null), resource)),
    Tokens: tokens.map(({ path, value }) => ({
      Path: JSON.stringify(path),
      Type: typeof value === "number" ? "number" : "text",
      Value: value as TokenProperty["Value"],
    })),
  };
}
