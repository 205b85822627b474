/** Hosts for tests that need neither root nor a network: real SSH and a real sh, around a stand-in k0s. */
export { STAND_IN_VERSION, STAND_IN_VERSIONS, standInBinary } from "../stand-in/binary.ts";
export type { Role } from "./by-hand.ts";
export { type Fleet, type FleetOptions, startHosts } from "./fleet.ts";
export type { LoopbackHost } from "./host.ts";
export { generateKeyPair } from "./keys.ts";
export { type ReleaseServer, startReleaseServer } from "./release-server.ts";
