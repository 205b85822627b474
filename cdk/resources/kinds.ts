import type { Construct } from "constructs";
import type { AddOnProps, ResourceProps } from "./props.ts";
import { SlipwayResource } from "./resource.ts";

/** A DigitalOcean Kubernetes cluster. */
export class DigitalOceanCluster extends SlipwayResource {
  constructor(scope: Construct, id: string, props: ResourceProps<"DigitalOceanCluster">) {
    super(scope, id, "DigitalOceanCluster", props);
  }
  get id(): string {
    return this.output("id");
  }
  get clusterUrn(): string {
    return this.output("clusterUrn");
  }
  get endpoint(): string {
    return this.output("endpoint");
  }
  get version(): string {
    return this.output("version");
  }
  get vpcUuid(): string {
    return this.output("vpcUuid");
  }
}

/** A k0s cluster on machines that Slipway makes, or on hosts that the service's SSH worker reaches. */
export class K0sCluster extends SlipwayResource {
  constructor(scope: Construct, id: string, props: ResourceProps<"K0sCluster">) {
    super(scope, id, "K0sCluster", props);
  }
  get endpoint(): string {
    return this.output("endpoint");
  }
  get version(): string {
    return this.output("version");
  }
  /** The private network's ID at the vendor. It needs `machines`. */
  get networkId(): string {
    return this.output("networkId");
  }
  /** It needs `machines`. */
  get networkRange(): string {
    return this.output("networkRange");
  }
  /** It needs `machines` with several controllers. */
  get balancerAddress(): string {
    return this.output("balancerAddress");
  }
}

/** A Control Plane mk8s cluster. */
export class Mk8sCluster extends SlipwayResource {
  constructor(scope: Construct, id: string, props: ResourceProps<"Mk8sCluster">) {
    super(scope, id, "Mk8sCluster", props);
  }
  get id(): string {
    return this.output("id");
  }
  get selfLink(): string {
    return this.output("selfLink");
  }
  get serverUrl(): string {
    return this.output("serverUrl");
  }
  get version(): string {
    return this.output("version");
  }
}

/** A Control Plane GVC. */
export class Gvc extends SlipwayResource {
  constructor(scope: Construct, id: string, props: ResourceProps<"Gvc">) {
    super(scope, id, "Gvc", props);
  }
  get id(): string {
    return this.output("id");
  }
  get selfLink(): string {
    return this.output("selfLink");
  }
  get alias(): string {
    return this.output("alias");
  }
}

/** A Control Plane location of your own. */
export class ControlPlaneLocation extends SlipwayResource {
  constructor(scope: Construct, id: string, props: ResourceProps<"ControlPlaneLocation">) {
    super(scope, id, "ControlPlaneLocation", props);
  }
  get id(): string {
    return this.output("id");
  }
  get selfLink(): string {
    return this.output("selfLink");
  }
}

/** A Control Plane secret, whose values are Slipway's secrets. */
export class ControlPlaneSecret extends SlipwayResource {
  constructor(scope: Construct, id: string, props: ResourceProps<"ControlPlaneSecret">) {
    super(scope, id, "ControlPlaneSecret", props);
  }
  get id(): string {
    return this.output("id");
  }
  get selfLink(): string {
    return this.output("selfLink");
  }
}

/** What runs in a cluster. Its files are read and its chart is rendered at synthesis. */
export class AddOn extends SlipwayResource {
  constructor(scope: Construct, id: string, props: AddOnProps) {
    super(scope, id, "AddOn", props, props.kubeVersion);
  }
}

/** The service's own settings. Whoever may deploy its stack is an administrator of the service. */
export class Settings extends SlipwayResource {
  constructor(scope: Construct, id: string, props: Omit<ResourceProps<"Settings">, "name">) {
    super(scope, id, "Settings", { ...props, name: "default" });
  }
}
