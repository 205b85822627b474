/** Runs before every test file, and holds each simulator in its process to the contract, however it was started. */
import { afterAll, beforeEach } from "vitest";
import { type TrafficMessage, traffic } from "../../../local/simulators/http.ts";
import { CONTRACTS, record, VENDORS, verifyContract } from "./verify.ts";

if (CONTRACTS) {
  for (const vendor of VENDORS) {
    const observe = (message: unknown) => record(vendor, message as TrafficMessage);
    const channel = traffic(vendor);
    channel.subscribe(observe);
    afterAll(() => void channel.unsubscribe(observe));
  }
  // Registered first, so it runs after the test's own clean-up. Among concurrent tests, the first to end is blamed.
  beforeEach(({ onTestFinished }) => onTestFinished(verifyContract));
  afterAll(() => verifyContract());
}
