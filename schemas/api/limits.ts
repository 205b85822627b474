export const LIMITS = {
  resourceBytes: 1024 * 1024,
  /** Workers that Slipway makes for one cluster. A Hetzner network takes about 100 servers. */
  machines: 90,
  hosts: 1000,
  dependencies: 100,
  ignoredFields: 100,
  filesPerHost: 500,
  nestingDepth: 64,
  /** A file may hold several resources, with comments and indentation. */
  fileBytes: 4 * 1024 * 1024,
  fileLines: 100_000,
  yamlDocuments: 2000,
  /** An indented line of "key: value" is eight, so that is what each of `yamlValues` may take. */
  yamlTokens: 600_000,
  /** Of one list or mapping. */
  yamlItems: 2000,
  /** With aliases expanded. The collections are among the values. */
  yamlValues: 75_000,
  yamlCollections: 25_000,
  yamlAliases: 20_000,
  variableUses: 20_000,
  /** How many are reported. More than this means the wrong file, or one mistake many times. */
  problems: 100,
  /** The most that Secrets Manager holds in one value. */
  secretBytes: 65_536,
  /** Of one manifest file, or one rendered chart. */
  manifestBytes: 16 * 1024 * 1024,
  /** Of an operation's message. Encoded, it shares API Gateway's 10,240 bytes of request line and headers. */
  messageBytes: 300,
  addOnObjects: 1000,
  /** The most that S3 takes in one request. */
  uploadBytes: 5 * 1024 ** 3,
} as const;
