#!/usr/bin/env node
import { answerFromCache } from "./kubeconfig/cache.ts";

const args = process.argv.slice(2);

if (!answerFromCache(args, process.env)) {
  const [{ fileURLToPath }, { run }] = await Promise.all([import("node:url"), import("./run.ts")]);
  const code = await run(args, { env: process.env, entry: fileURLToPath(import.meta.url) });

  // After Ctrl-C, requests may still be in flight. They are not worth waiting for.
  process.exit(code);
}
