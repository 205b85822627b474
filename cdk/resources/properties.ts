import type { Claim } from "../../schemas/api/bodies.ts";

// What a construct tells its handler. CloudFormation turns every number and boolean into text, so those travel in JSON.
// A deployed stack sends these again for a rollback or a removal, so they are a stored format.

export interface Properties {
  Endpoint: string;
  /** JSON, with null for each token. */
  Resource: string;
  Tokens: TokenProperty[];
  /** JSON of `Options`. */
  Options: string;
  Bundles: BundleProperty[];
  /** The paths of the outputs that the app uses. */
  Outputs?: string[];
  /** A nested stack that its root rolls back is merely deleted. */
  RootStack: string;
  /** The digest of the construct's path, which tells it from its like in another nested stack. */
  Address: string;
}

/** CloudFormation does not escape what it joins, so a token cannot go inside the JSON. */
export interface TokenProperty {
  /** JSON of the field's path. */
  Path: string;
  Type: "number" | "text";
  Value: string | string[];
}

/** An asset with the objects of a file or a chart, which the spec names by `Upload`. */
export interface BundleProperty {
  Upload: string;
  Bucket: string;
  Key: string;
  /** The tokens among a chart's values. Their placeholders follow those of its references. */
  Values: string[];
}

export interface Options {
  claim?: Claim | undefined;
  allowDestructive: boolean;
  wait: boolean;
  timeoutMinutes: number;
  onRemoval: "orphan" | "delete";
  /** What becomes of a resource that a deploy has made before it is rolled back. */
  onRollback: "keep" | "delete";
}

/** An attribute's name may not have the dots and brackets of a path. */
export const attributeName = (output: string): string => output.replace(/\W/g, "_");
