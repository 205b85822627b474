import { describeHostKeyChange, type HostKeyChange } from "../../../schemas/api/host-keys.ts";
import { SlipwayError, TransientError } from "../../engine/errors.ts";

/** With a connection attempt of 15 seconds, a known host that is unreachable fails an operation inside a minute. */
export const CONNECT_PATIENCE_SECONDS = 10;
export const SESSION_PATIENCE_SECONDS = 120;

/** The remedy, if the connection never left the service because that has no IPv6. */
export function ipv6Remedy(reason: string): string | undefined {
  if (!/E(NETUNREACH|AFNOSUPPORT|ADDRNOTAVAIL) \S*:\S*:/.test(reason)) return undefined;
  return "The service has no route to IPv6. Give an IPv4 address, or on AWS deploy with dual-stack subnets and ipv6=true.";
}

export function unreachable(host: string, reason: string): SlipwayError {
  return new TransientError("HostUnreachable", `Cannot reach ${host} over SSH: ${reason}.`, {
    host,
    remedy:
      ipv6Remedy(reason) ?? "Check its address and port, that sshd runs, and that its firewall lets the service in.",
    patienceSeconds: CONNECT_PATIENCE_SECONDS,
  });
}

export function connectionLost(host: string, reason: string): SlipwayError {
  return new TransientError("ConnectionLost", `The connection to ${host} was lost: ${reason}.`, {
    host,
    remedy: "Check the host and the network, then carry on with: slipway reconcile",
    patienceSeconds: SESSION_PATIENCE_SECONDS,
  });
}

export function keyRejected(host: string, user: string): SlipwayError {
  return new SlipwayError("KeyRejected", `${host} rejected the SSH key for the user ${user}.`, {
    host,
    remedy: `Check ssh.user and ssh.keyPath, or add the public key to ${user}'s authorized_keys.`,
  });
}

export function keyUnusable(host: string, reason: string): SlipwayError {
  return new SlipwayError("KeyUnusable", `The SSH key for ${host} cannot be used: ${reason}.`, {
    host,
    remedy: "Give a private key in OpenSSH or PEM form, and its passphrase in ssh.passphrase if it has one.",
  });
}

export function noAgent(host: string): SlipwayError {
  return new SlipwayError("NoAgent", `${host} is to be reached with the SSH agent, and the service has none.`, {
    host,
    remedy: "Start the embedded service with SSH_AUTH_SOCK set, or give ssh.keyPath.",
  });
}

export function noMachine(host: string): SlipwayError {
  return new SlipwayError("NoLocalhost", "Only an embedded service can manage the machine that it runs on.", {
    host,
    remedy: "Reach the host with ssh.",
  });
}

export function hostKeyChanged(change: HostKeyChange): SlipwayError {
  const { host } = change;
  return new SlipwayError("HostKeyChanged", describeHostKeyChange(change), {
    host,
    remedy: `Someone may be in between. If the key has truly changed, run: slipway host-key accept CLUSTER ${host}`,
  });
}
