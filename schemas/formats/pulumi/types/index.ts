import type { Declaration } from "../scope.ts";
import { isOnlyRead, isToken, packageOf } from "../tokens.ts";
import { customLocation, secret } from "./controlplane.ts";
import { kubernetesCluster } from "./digitalocean.ts";
import { gvc } from "./gvc.ts";
import { k0sCluster } from "./k0s.ts";
import { mk8s } from "./mk8s.ts";
import type { ResourceType } from "./type.ts";

export const TYPES = [kubernetesCluster, k0sCluster, mk8s, gvc, customLocation, secret];

export function typeOf({ token, node }: Declaration): ResourceType | undefined {
  return isOnlyRead(node) ? undefined : TYPES.find((type) => isToken(token, type.token));
}

export function isUsedPackage(name: string | undefined): boolean {
  return TYPES.some(({ token }) => packageOf(token) === name);
}
