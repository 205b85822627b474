import { readFileSync } from "node:fs";
import { assignments } from "./shell.ts";

/** The release whose source and behaviour the stand-in follows. */
export const STAND_IN_VERSION = "v1.34.3+k0s.0";

/** Oldest first. `is_before` in the program marks where they differ. */
export const STAND_IN_VERSIONS = [
  "v1.33.9+k0s.0",
  STAND_IN_VERSION,
  "v1.34.3+k0s.1",
  "v1.35.1+k0s.0",
  "v1.36.3+k0s.0",
] as const;

const PARTS = [
  "base",
  "flags",
  "config",
  "cluster",
  "kubeconfig",
  "tokens",
  "install",
  "controller",
  "worker",
  "service",
  "etcd",
  "kubectl",
  "nodes",
  "maintenance",
  "backup",
  "sysinfo",
  "labels",
];

const source = (name: string) => readFileSync(new URL(`program/${name}`, import.meta.url), "utf8");
const programOf = (...last: string[]) => [...PARTS, ...last].map((part) => source(`${part}.sh`)).join("\n");
const PROGRAMS = { linux: programOf("main"), windows: programOf("windows", "main") };
const flattenProgram = source("flatten.awk");

/** A self-contained executable that acts as that version of k0s on a test host. */
export function standInBinary(version: string = STAND_IN_VERSION, system: keyof typeof PROGRAMS = "linux"): Buffer {
  return Buffer.from(`#!/bin/sh\n${assignments({ version, flatten_program: flattenProgram })}\n${PROGRAMS[system]}`);
}
