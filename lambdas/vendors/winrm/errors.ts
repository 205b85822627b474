import { SlipwayError, TransientError } from "../../engine/errors.ts";
import { CONNECT_PATIENCE_SECONDS, ipv6Remedy, SESSION_PATIENCE_SECONDS } from "../ssh/errors.ts";

export function unreachable(host: string, reason: string): SlipwayError {
  return new TransientError("HostUnreachable", `Cannot reach ${host} over WinRM: ${reason}.`, {
    host,
    remedy:
      ipv6Remedy(reason) ??
      "Check its address, port and useHTTPS, that WinRM listens, and that its firewall lets the service in.",
    patienceSeconds: CONNECT_PATIENCE_SECONDS,
  });
}

export function certificateUntrusted(host: string, reason: string): SlipwayError {
  return new SlipwayError("CertificateUntrusted", `The certificate of ${host} is not trusted: ${reason}.`, {
    host,
    remedy: "Give its CA in winRM.caCertPath, and its name in winRM.tlsServerName if that is not the address.",
  });
}

export function certificateUnusable(host: string, field: string, reason: string): SlipwayError {
  return new SlipwayError("CertificateUnusable", `winRM.${field} of ${host} cannot be used: ${reason}.`, {
    host,
    remedy: "Give certificates in PEM form, and a client certificate's own key in PEM form with no passphrase.",
  });
}

export function weakNtlm(host: string): SlipwayError {
  return new SlipwayError("WeakNtlm", `${host} does not offer NTLMv2 with 128-bit encryption.`, {
    host,
    remedy: "Windows does, so someone may be in between. Check the way to the host, or use HTTPS.",
  });
}

/** Never transient: every further try would count towards locking the account. */
export class SignInRejectedError extends SlipwayError {
  constructor(host: string, message: string, remedy: string) {
    super("SignInRejected", message, { host, remedy });
  }
}

export function unexpectedStatus(host: string, status: number): SlipwayError {
  const message = `${host} answered a WinRM request with HTTP status ${status}.`;
  const remedy = "Check that the port is that of a WinRM listener, with: winrm enumerate winrm/config/listener";
  return status >= 500 ? notReady(host, message, remedy) : new SlipwayError("WinRmRefused", message, { host, remedy });
}

/** A fault that the service reported. */
export class Fault extends Error {
  override readonly name = "WinRmFault";

  constructor(
    message: string,
    /** Such as "QuotaLimit". */
    readonly subcode: string,
    /** Windows' own number for it. */
    readonly code: number,
  ) {
    super(message);
  }
}

/** The last code is returned for a shell that a restart of WinRM has ended. */
const PASSING_FAULTS = ["QuotaLimit", "TimedOut", "Concurrency", "InternalError", "InvalidSelectors"];
const LOOK_AT_THE_LOG = "Look at the Windows Remote Management log in the host's Event Viewer.";
const FAULT_REMEDIES: Record<string, string> = {
  AccessDenied: "Sign in as an administrator. A local one needs LocalAccountTokenFilterPolicy set to 1.",
  QuotaLimit: "Close the user's other remote shells, or raise the quota under WSMan:\\localhost\\Shell.",
};

export function faulted(host: string, { message: words, subcode }: Fault): SlipwayError {
  const message = `WinRM on ${host} says: ${words}`;
  const remedy = (Object.hasOwn(FAULT_REMEDIES, subcode) && FAULT_REMEDIES[subcode]) || LOOK_AT_THE_LOG;
  return PASSING_FAULTS.includes(subcode)
    ? notReady(host, message, remedy)
    : new SlipwayError("WinRmRefused", message, { host, remedy });
}

function notReady(host: string, message: string, remedy: string): SlipwayError {
  return new TransientError("HostNotReady", message, { host, remedy, patienceSeconds: SESSION_PATIENCE_SECONDS });
}
