#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { run } from "./run.ts";

const code = await run(process.argv.slice(2), { env: process.env, entry: fileURLToPath(import.meta.url) });

// After Ctrl-C, requests may still be in flight. They are not worth waiting for.
process.exit(code);
