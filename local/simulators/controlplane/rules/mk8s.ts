import * as z from "zod";
import { byokConfig } from "./byok.ts";
import { anyOf, fields, flag, type LinkRule, text, texts, toggle, uuid } from "./common.ts";
import { provider } from "./providers.ts";

export const VERSIONS = (
  "1.26.0 1.26.4 1.27.3 1.28.2 1.28.4 1.29.7 1.30.3 1.31.5 1.31.13 " +
  "1.32.1 1.32.9 1.33.5 1.34.2 1.35.3 1.35.9 1.36.5"
).split(" ");

const firewall = z
  .array(fields({ sourceCIDR: z.union([z.cidrv4(), z.cidrv6()]) }, { description: text }))
  .prefault([{ sourceCIDR: "0.0.0.0/0", description: "Default allow-all rule" }]);

function addOns(link: LinkRule) {
  const role = anyOf({ roleArn: text.regex(/^arn:aws:iam::\d+:role\/.+/) });
  const namespaces = { includeNamespaces: text, excludeNamespaces: text };
  return anyOf({
    dashboard: toggle,
    headlamp: toggle,
    awsWorkloadIdentity: toggle,
    localPathStorage: toggle,
    sysbox: toggle,
    nodeLocalDns: toggle,
    kata: toggle,
    azureWorkloadIdentity: anyOf({ tenantId: uuid }),
    azureACR: z.strictObject({ clientId: text }),
    awsECR: role,
    awsEFS: role,
    awsELB: role,
    metrics: anyOf({
      kubeState: flag,
      coreDns: flag,
      kubelet: flag,
      apiserver: flag,
      nodeExporter: flag,
      cadvisor: flag,
      scrapeAnnotated: fields({ intervalSeconds: z.int().min(30).default(30) }, { ...namespaces, retainLabels: text }),
    }),
    logs: anyOf({ auditEnabled: flag, docker: flag, kubelet: flag, kernel: flag, events: flag, ...namespaces }),
    registryMirror: anyOf({ mirrors: z.array(fields({ registry: text }, { mirrors: texts.max(1) })) }),
    nvidia: anyOf({ taintGPUNodes: flag }),
    kubevirt: anyOf({ scratchSpaceStorageClass: text }),
    byok: fields({ location: link("location"), config: byokConfig }, { ignoreUpdates: flag }),
  });
}

export function mk8sSpec(link: LinkRule) {
  return fields({ version: text, firewall, provider: provider(link) }, { addOns: addOns(link) });
}
