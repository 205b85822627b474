import { expect, it } from "vitest";
import { unreachable } from "../../../lambdas/vendors/ssh/errors.ts";
import { unreachable as unreachableByWinRm } from "../../../lambdas/vendors/winrm/errors.ts";

it.each([unreachable, unreachableByWinRm])(
  "does not blame the firewall of a host that only IPv6 reaches (%#)",
  (error) => {
    expect(error("edge", "connect ENETUNREACH 2001:db8::1:22 - Local (:::0)").remedy).toContain("ipv6=true");
    expect(error("edge", "connect EAFNOSUPPORT 2001:db8::1:22").remedy).toContain("ipv6=true");
    expect(error("edge", "connect ENETUNREACH 192.0.2.1:22 - Local (0.0.0.0:0)").remedy).toContain("firewall");
  },
);
