/** What the service cannot do without, once it has been deployed with it. */
export interface Footing {
  kmsKey?: string | undefined;
  vpcId?: string | undefined;
}

/** Why going from `deployed` to `wanted` is refused, if it is. `giveUp` names what may go. */
export function refusalOf(deployed: Footing, wanted: Footing, giveUp: string[]): string | undefined {
  const isLost = (part: keyof Footing): boolean => {
    const value = deployed[part];
    return !!value && value !== wanted[part] && !giveUp.includes(value);
  };
  const { kmsKey, vpcId } = deployed;
  const reasons = [
    isLost("kmsKey") &&
      `This deploy would lock Slipway out of what its key has encrypted. Deploy with kmsKey=${kmsKey} again.`,
    isLost("vpcId") &&
      `This deploy would take the SSH worker out of ${vpcId}, and away from the address that hosts let in. ` +
        `Deploy with the same vpc and sshAddress as before or, to leave, with giveUp=${vpcId}.`,
  ];
  return reasons.filter(Boolean).join(" ") || undefined;
}
