const SETTINGS = [
  "DEPLOYMENT",
  "STACK",
  "TABLE",
  "BUCKET",
  "LOG_GROUP",
  "SECRET_PREFIX",
  "RECONCILE_ARN",
  "SWEEP_ARN",
  "ROLLOUT_ARN",
  "NOTIFY_ARN",
];

/** Lets a function load, and reach nothing. */
export const BUNDLE_ENV = {
  ...Object.fromEntries(SETTINGS.map((name) => [`SLIPWAY_${name}`, "bench"])),
  AWS_ACCESS_KEY_ID: "bench",
  AWS_SECRET_ACCESS_KEY: "bench",
  AWS_REGION: "us-east-1",
  AWS_ENDPOINT_URL: "http://127.0.0.1:1",
  AWS_EC2_METADATA_DISABLED: "true",
  NODE_NO_WARNINGS: "1",
};
