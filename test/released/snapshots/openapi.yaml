openapi: 3.1.0
info: { title: Slipway, version: v1 }
paths:
  /v1/service:
    get:
      operationId: getService
      summary: Identify the service.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  id: { type: string }
                  mode: { type: string, enum: [ aws, embedded, sandbox ] }
                  paused:
                    type: object
                    properties:
                      scope: { type: string, enum: [ resource, service ] }
                      by: { type: string }
                      since: { type: string }
                      until: { type: string }
                      reason: { type: string }
                    required: [ scope, by, since ]
                required: [ id, mode ]
        default: &default
          description: A problem.
          content:
            application/problem+json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  title: { type: string }
                  status: { type: number }
                  code: { type: string }
                  detail: { type: string }
                  remedy: { type: string }
                  problems:
                    type: array
                    items:
                      type: object
                      properties:
                        message: { type: string }
                        remedy: { type: string }
                        field: { type: string }
                        host: { type: string }
                        file: { type: string }
                        line: { type: number }
                      required: [ message, remedy ]
                required: [ title, status, code, detail, remedy ]
  /v1/health:
    get:
      operationId: getHealth
      summary: Say whether the schedule runs.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties: { lastSweepAt: { type: string }, sweepIntervalSeconds: { type: number } }
        default: *default
  /v1/resources:
    get:
      operationId: listResources
      summary: List resources, without their specs.
      parameters:
        - name: cursor
          in: query
          description: The `next` of the previous page.
          schema: { type: string }
        - { name: kind, in: query, description: Only this kind., schema: { type: string } }
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion: { type: string, const: slipway/v1 }
                        kind:
                          type: string
                          enum:
                            - DigitalOceanCluster
                            - K0sCluster
                            - Mk8sCluster
                            - Gvc
                            - ControlPlaneLocation
                            - ControlPlaneSecret
                            - AddOn
                            - Settings
                        metadata: &metadata
                          type: object
                          properties:
                            name: { type: string }
                            labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                            set: { type: string }
                            uid: { type: string }
                            generation: { type: number }
                            createdAt: { type: string }
                          required: [ name, labels, uid, generation, createdAt ]
                        policy:
                          type: object
                          properties:
                            drift: { type: string }
                            protect: { type: boolean }
                            ttl: { type: string }
                            ignore: { type: array, items: { type: string } }
                          required: [ drift, protect ]
                        relations:
                          type: object
                          properties:
                            dependsOn: { type: array, items: { type: string } }
                            links: { type: array, items: { type: string } }
                            serves: { type: array, items: { type: string } }
                            within: { type: string }
                          required: [ dependsOn, links, serves ]
                        status: &status
                          type: object
                          properties:
                            phase:
                              type: string
                              enum:
                                - Pending
                                - Applying
                                - Ready
                                - Degraded
                                - Drifted
                                - AwaitingApproval
                                - AwaitingWindow
                                - Failed
                                - Deleting
                            generation: { type: number }
                            message: { type: string }
                            conditions: &conditions
                              type: array
                              items:
                                type: object
                                properties:
                                  type: { type: string }
                                  status: { type: string, enum: [ "True", "False", Unknown ] }
                                  reason: { type: string }
                                  message: { type: string }
                                  since: { type: string }
                                  generation: { type: number }
                                required: [ type, status, reason, message, since, generation ]
                            outputs:
                              type: object
                              properties: { version: { type: string }, monthlyCost: { type: number }, currency: { type: string } }
                              additionalProperties: {}
                            checkedAt: { type: string }
                            operationId: { type: string }
                            isBusy: { type: boolean }
                            failure: &failure
                              type: object
                              properties:
                                code: { type: string }
                                message: { type: string }
                                remedy: { type: string }
                                step: { type: string }
                                host: { type: string }
                                problems:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      message: { type: string }
                                      remedy: { type: string }
                                      field: { type: string }
                                      host: { type: string }
                                      file: { type: string }
                                      line: { type: number }
                                    required: [ message, remedy ]
                              required: [ code, message, remedy ]
                            isCancelling: { type: boolean }
                            awaiting: &awaiting
                              type: array
                              items:
                                type: object
                                properties:
                                  key: { type: string }
                                  summary: { type: string }
                                  risk: { type: string, enum: [ safe, disruptive, destructive ] }
                                  changes:
                                    type: array
                                    items: { type: object, properties: { field: { type: string }, from: {}, to: {} }, required: [ field ] }
                                  host: { type: string }
                                  approval: { type: string, enum: [ anyone, secondPerson, standing ] }
                                required: [ key, summary, risk, changes ]
                            windowOpensAt: { type: string }
                            paused:
                              type: object
                              properties:
                                scope: { type: string, enum: [ resource, service ] }
                                by: { type: string }
                                since: { type: string }
                                until: { type: string }
                                reason: { type: string }
                              required: [ scope, by, since ]
                            holds:
                              type: array
                              items:
                                type: object
                                properties:
                                  pool: { type: string }
                                  count: { type: number }
                                  by: { type: string }
                                  reason: { type: string }
                                  until: { type: string }
                                required: [ pool, count, by, until ]
                            retryAt: { type: string }
                            expiresAt: { type: string }
                          required: [ phase, generation, message, outputs ]
                      required: [ apiVersion, kind, metadata, policy, status ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/resources/{kind}/{name}:
    get:
      operationId: getResource
      summary: Read a resource.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  apiVersion: { type: string, const: slipway/v1 }
                  kind:
                    type: string
                    enum:
                      - DigitalOceanCluster
                      - K0sCluster
                      - Mk8sCluster
                      - Gvc
                      - ControlPlaneLocation
                      - ControlPlaneSecret
                      - AddOn
                      - Settings
                  metadata: *metadata
                  policy:
                    type: object
                    properties:
                      drift: { type: string }
                      protect: { type: boolean }
                      ttl: { type: string }
                      ignore: { type: array, items: { type: string } }
                    required: [ drift, protect ]
                  relations:
                    type: object
                    properties:
                      dependsOn: { type: array, items: { type: string } }
                      links: { type: array, items: { type: string } }
                      serves: { type: array, items: { type: string } }
                      within: { type: string }
                    required: [ dependsOn, links, serves ]
                  status: *status
                  spec: {}
                required: [ apiVersion, kind, metadata, policy, status, spec ]
        default: *default
    put:
      operationId: submitResource
      summary: Submit a resource, as JSON or YAML. Honours If-Match and If-None-Match.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: dryRun
          in: query
          description: "`true` makes a preview, which changes nothing."
          schema: { type: string, enum: [ "true", "false" ] }
        - name: now
          in: query
          description: "`true` does not wait for a window. It needs a reason, and is recorded."
          schema: { type: string, enum: [ "true", "false" ] }
        - name: claim
          in: query
          description: "`adopt` takes on what exists without an ownership mark, and `take-over` what has another's."
          schema: { type: string, enum: [ adopt, take-over ] }
        - name: set
          in: query
          description: Makes it a member of this set. Without one, it stays in the set that it is in.
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: overrideRollout
          in: query
          description: The rollouts to go ahead of, with commas between.
          schema: { type: string }
        - name: with
          in: query
          description: Resources that it needs and that are about to be applied too. A preview does not warn of those.
          schema: { type: string }
        - name: fingerprint
          in: query
          description: A preview's. The change then does what that showed, or fails.
          schema: { type: string, pattern: "^[0-9a-f]{64}\\.[0-9a-f]{64}$" }
      requestBody: &requestBody
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              anyOf:
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1, description: The version of Slipway's own form. }
                    kind: { type: string, const: DigitalOceanCluster, description: What the resource is. }
                    metadata: &metadata1
                      type: object
                      properties:
                        name:
                          type: string
                          pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                          description: Its name, unique within its kind. Another name is another resource.
                        labels:
                          default: {}
                          description: Your own labels, by which commands and rollouts select resources. They stay in Slipway.
                          type: object
                          propertyNames: { type: string, pattern: "^\\w[\\w./-]{0,62}$" }
                          additionalProperties: { type: string, pattern: "^[\\w./-]{0,63}$" }
                      required: [ name ]
                      additionalProperties: false
                      description: The resource's name and labels.
                    policy: &policy
                      description: What Slipway may do by itself.
                      default: {}
                      type: object
                      properties:
                        drift:
                          default: repair
                          description: "What a check does about a difference: repair it if that is safe, report it, or ignore it."
                          type: string
                          enum: [ repair, report, ignore ]
                        protect:
                          default: false
                          description: Refuses deletion and replacement, but not updates.
                          type: boolean
                        ttl:
                          description: "Deletes the resource this long after the value was approved: 10m to 365d."
                          type: string
                          pattern: ^(\d{1,6}[dhms]){1,4}$
                        ignore:
                          description: Fields that something else manages, such as spec.nodePools.*.nodeCount. They count only at creation.
                          maxItems: 100
                          type: array
                          items: { type: string, maxLength: 400 }
                      additionalProperties: false
                    dependsOn:
                      description: Resources that must be applied first and deleted last, such as doks/staging.
                      maxItems: 100
                      type: array
                      items: { type: string }
                    spec:
                      type: object
                      properties:
                        credential:
                          description: "The stored token to use. Default: the one named default."
                          type: string
                          pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                        name: { description: "The name at DigitalOcean. Default: metadata.name.", type: string }
                        region:
                          type: string
                          pattern: ^[a-z0-9][a-z0-9.-]*$
                          description: A region's slug, such as fra1. Changing it replaces the cluster.
                        version:
                          type: string
                          pattern: ^(latest|\d+\.\d+(\.\d+-do\.\d+)?)$
                          description: 'The least version to run: a minor in quotes ("1.33"), a slug, or latest. See: slipway versions doks'
                        ha:
                          description: A highly available control plane. Turning it off replaces the cluster.
                          type: boolean
                        autoUpgrade:
                          description: "Lets DigitalOcean install patch releases in the maintenance window. Default: false."
                          type: boolean
                        surgeUpgrade:
                          description: "Adds new nodes before old ones are drained in an upgrade. Default: true."
                          type: boolean
                        maintenancePolicy:
                          description: When DigitalOcean may do maintenance.
                          type: object
                          properties:
                            day:
                              description: The day of the window.
                              type: string
                              enum: [ any, monday, tuesday, wednesday, thursday, friday, saturday, sunday ]
                            startTime:
                              description: When the window opens, in UTC and in quotes, like "04:00".
                              type: string
                              pattern: ^([01]\d|2[0-3]):[0-5]\d$
                          additionalProperties: false
                        vpcUuid: { description: The ID of the cluster's VPC. Changing it replaces the cluster., type: string }
                        workerSubnetUuid:
                          description: The ID of the nodes' subnet in that VPC. Changing it replaces the cluster.
                          type: string
                        clusterSubnet:
                          description: The pods' address range, which needs serviceSubnet too. Changing it replaces the cluster.
                          type: string
                        serviceSubnet:
                          description: The services' address range, which needs clusterSubnet too. Changing it replaces the cluster.
                          type: string
                        isolatedWorkers:
                          description: Gives nodes no public address. The VPC needs a NAT gateway. Changing it replaces the cluster.
                          type: boolean
                        tags:
                          description: DigitalOcean tags.
                          type: array
                          items: { type: string, pattern: "^[\\w:-]{1,255}$" }
                        registryIntegration:
                          description: Lets the cluster pull from the account's container registry, which must exist.
                          type: boolean
                        controlPlaneFirewall:
                          description: Limits who may reach the Kubernetes API. Slipway itself needs no entry.
                          type: object
                          properties:
                            enabled: { type: boolean, description: Turns it on or off. }
                            allowedAddresses:
                              description: The IPv4 addresses and ranges that may reach it.
                              type: array
                              items: { type: string }
                          required: [ enabled ]
                          additionalProperties: false
                        clusterAutoscalerConfigurations:
                          description: The autoscaler's settings, as a list of one.
                          maxItems: 1
                          type: array
                          items:
                            type: object
                            properties:
                              scaleDownUtilizationThreshold:
                                description: A node that uses less than this share of its capacity may be removed.
                                type: number
                                minimum: 0
                                maximum: 1
                              scaleDownUnneededTime:
                                description: How long a node must be unneeded before it is removed, like 1m30s.
                                type: string
                                pattern: ^(\d+(\.\d+)?[hms])+$
                              expanders:
                                description: How the autoscaler chooses the pool to grow, in order of precedence.
                                type: array
                                items: { type: string, enum: [ random, priority, least-waste, least_waste ] }
                            additionalProperties: false
                        sso:
                          description: Single sign-on to the cluster, by OpenID Connect.
                          type: object
                          properties:
                            enabled: { type: boolean, description: Turns it on or off. }
                            required: { description: Allows no other way for people to sign in., type: boolean }
                            issuerUrl: { description: The identity provider's HTTPS URL., type: string }
                            clientId: { description: The cluster's client ID at the identity provider., type: string, minLength: 1 }
                          required: [ enabled ]
                          additionalProperties: false
                        routingAgent:
                          description: The add-on that manages custom routes on the nodes.
                          type: object
                          properties: { enabled: { type: boolean, description: Turns it on or off. } }
                          required: [ enabled ]
                          additionalProperties: false
                        corednsAutoscaler:
                          description: The add-on that scales CoreDNS with the cluster.
                          type: object
                          properties: { enabled: { type: boolean, description: Turns it on or off. } }
                          required: [ enabled ]
                          additionalProperties: false
                        p2pOciRegistryPlugin:
                          description: The add-on by which nodes fetch images from each other.
                          type: object
                          properties: { enabled: { type: boolean, description: Turns it on or off. } }
                          required: [ enabled ]
                          additionalProperties: false
                        amdGpuDevicePlugin:
                          description: AMD's GPU device plugin. Turning it on turns amdGpuDraDriver off.
                          type: object
                          properties: { enabled: { type: boolean, description: Turns it on or off. } }
                          required: [ enabled ]
                          additionalProperties: false
                        amdGpuDeviceMetricsExporterPlugin:
                          description: The exporter of AMD GPUs' metrics.
                          type: object
                          properties: { enabled: { type: boolean, description: Turns it on or off. } }
                          required: [ enabled ]
                          additionalProperties: false
                        amdGpuDraDriver:
                          description: AMD's driver for dynamic resource allocation. Turning it on turns amdGpuDevicePlugin off.
                          type: object
                          properties: { enabled: { type: boolean, description: Turns it on or off. } }
                          required: [ enabled ]
                          additionalProperties: false
                        nvidiaGpuDevicePlugin:
                          description: NVIDIA's GPU device plugin. Turning it on turns nvidiaGpuDraDriver off.
                          type: object
                          properties: { enabled: { type: boolean, description: Turns it on or off. } }
                          required: [ enabled ]
                          additionalProperties: false
                        nvidiaGpuDraDriver:
                          description: NVIDIA's driver for dynamic resource allocation. Turning it on turns nvidiaGpuDevicePlugin off.
                          type: object
                          properties: { enabled: { type: boolean, description: Turns it on or off. } }
                          required: [ enabled ]
                          additionalProperties: false
                        rdmaSharedDevicePlugin:
                          description: The plugin that shares RDMA devices among pods.
                          type: object
                          properties: { enabled: { type: boolean, description: Turns it on or off. } }
                          required: [ enabled ]
                          additionalProperties: false
                        destroyAllAssociatedResources:
                          description: "Deletes the cluster's load balancers, volumes and snapshots with it. Default: false."
                          type: boolean
                        kubeconfigExpireSeconds:
                          description: "A kubeconfig's life: at least 3600, and a week by default. It is renewed at half of that."
                          type: integer
                          minimum: -9007199254740991
                          maximum: 2147483647
                        nodePools:
                          minItems: 1
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The pool's name. Changing it adds a pool, then removes the old one.
                              size:
                                type: string
                                pattern: ^[a-z0-9][a-z0-9.-]*$
                                description: A Droplet size, such as s-2vcpu-4gb. Changing it moves the workloads to a new pool.
                              nodeCount:
                                description: How many nodes it has. With autoScale, only how many it starts with.
                                type: integer
                                minimum: 0
                                maximum: 1000
                              autoScale:
                                description: Lets the autoscaler choose the count, between minNodes and maxNodes.
                                type: boolean
                              minNodes:
                                description: The fewest nodes that the autoscaler leaves. It may be 0.
                                type: integer
                                minimum: 0
                                maximum: 1000
                              maxNodes:
                                description: The most nodes that the autoscaler makes.
                                type: integer
                                minimum: 0
                                maximum: 1000
                              labels:
                                description: Kubernetes labels for its nodes.
                                type: object
                                propertyNames:
                                  type: string
                                  pattern: ^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?\/)?[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                additionalProperties: { type: string }
                              taints:
                                description: Kubernetes taints for its nodes.
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      pattern: ^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?\/)?[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                      description: What a pod's toleration must name.
                                    value: { description: The value that goes with the key., type: string }
                                    effect:
                                      type: string
                                      enum: [ NoSchedule, PreferNoSchedule, NoExecute ]
                                      description: What happens to pods that do not tolerate it. NoExecute evicts those that run.
                                  required: [ key, effect ]
                                  additionalProperties: false
                              tags:
                                description: DigitalOcean tags.
                                type: array
                                items: { type: string, pattern: "^[\\w:-]{1,255}$" }
                              gpuPartitionMode:
                                description: How AMD GPUs are divided. Changing it moves the workloads to a new pool.
                                type: string
                                enum: [ AMD_PARTITION_MODE_SPX_NPS1, AMD_PARTITION_MODE_DPX_NPS2 ]
                            required: [ name, size ]
                            additionalProperties: false
                          description: The groups of nodes. Removing one needs approval.
                        externalNodePools:
                          description: The names of pools that another tool owns, which Slipway leaves alone.
                          type: array
                          items: { type: string }
                      required: [ region, version, nodePools ]
                      additionalProperties: false
                      description: How it should be.
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1, description: The version of Slipway's own form. }
                    kind: { type: string, const: K0sCluster, description: What the resource is. }
                    metadata: *metadata1
                    policy: *policy
                    dependsOn:
                      description: Resources that must be applied first and deleted last, such as doks/staging.
                      maxItems: 100
                      type: array
                      items: { type: string }
                    spec:
                      type: object
                      properties:
                        hosts:
                          default: []
                          description: Machines of your own. Removing one wipes it, after approval.
                          maxItems: 1000
                          type: array
                          items:
                            type: object
                            properties:
                              role:
                                type: string
                                enum: [ controller, controller+worker, single, worker ]
                                description: What the host runs. A single host cannot be joined by others.
                              ssh:
                                description: How the service logs in to the host.
                                type: object
                                properties:
                                  address:
                                    type: string
                                    description: A host name or an IP address. With the port, it is the host's identity.
                                  port: { default: 22, description: The SSH port., type: integer, minimum: 1, maximum: 65535 }
                                  user:
                                    default: root
                                    description: "Who logs in: root, or a user with sudo or doas and no password."
                                    type: string
                                    pattern: ^[^\s\p{Cc}]+$
                                  keyPath:
                                    description: A private key on your machine, which apply sends to the service.
                                    type: string
                                    minLength: 1
                                  key: &key
                                    description: "The private key itself, or { secretRef: NAME }."
                                    anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties:
                                          secretRef:
                                            type: string
                                            pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                            description: "The name of a secret that was stored with: slipway secret set NAME"
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  passphrase: &passphrase
                                    description: "The key's passphrase, or { secretRef: NAME }."
                                    anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties:
                                          secretRef:
                                            type: string
                                            pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                            description: "The name of a secret that was stored with: slipway secret set NAME"
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  serviceKey: { description: "Logs in with the service's own key. See: slipway ssh-key", type: boolean }
                                  agent: { description: Also tries the keys in the SSH agent of an embedded service., type: boolean }
                                  hostKey:
                                    description: The host's public key, as in "ssh-ed25519 AAAA...". Without it, the first apply pins the one it sees.
                                    type: string
                                    pattern: ^[\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$
                                  options:
                                    description: ssh_config options. HostName, User, Port, IdentityFile and ProxyJump are acted on.
                                    type: object
                                    propertyNames: { type: string }
                                    additionalProperties: { type: [ string, number, boolean ] }
                                  bastion: &bastion
                                    description: The host to go through, which may have a bastion of its own.
                                    type: object
                                    properties:
                                      address: { type: string, description: The bastion's host name or IP address. }
                                      port: { default: 22, description: The bastion's SSH port., type: integer, minimum: 1, maximum: 65535 }
                                      user:
                                        default: root
                                        description: Who logs in to the bastion.
                                        type: string
                                        pattern: ^[^\s\p{Cc}]+$
                                      keyPath:
                                        description: A private key on your machine, which apply sends to the service.
                                        type: string
                                        minLength: 1
                                      key: *key
                                      passphrase: *passphrase
                                      serviceKey: { description: "Logs in with the service's own key. See: slipway ssh-key", type: boolean }
                                      agent: { description: Also tries the keys in the SSH agent of an embedded service., type: boolean }
                                      hostKey:
                                        description: The host's public key, as in "ssh-ed25519 AAAA...". Without it, the first apply pins the one it sees.
                                        type: string
                                        pattern: ^[\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$
                                      options:
                                        description: ssh_config options. HostName, User, Port, IdentityFile and ProxyJump are acted on.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: [ string, number, boolean ] }
                                      bastion:
                                        description: The host to go through, which may have a bastion of its own.
                                        type: object
                                        properties:
                                          address: { type: string, description: The bastion's host name or IP address. }
                                          port: { default: 22, description: The bastion's SSH port., type: integer, minimum: 1, maximum: 65535 }
                                          user:
                                            default: root
                                            description: Who logs in to the bastion.
                                            type: string
                                            pattern: ^[^\s\p{Cc}]+$
                                          keyPath:
                                            description: A private key on your machine, which apply sends to the service.
                                            type: string
                                            minLength: 1
                                          key: *key
                                          passphrase: *passphrase
                                          serviceKey: { description: "Logs in with the service's own key. See: slipway ssh-key", type: boolean }
                                          agent: { description: Also tries the keys in the SSH agent of an embedded service., type: boolean }
                                          hostKey:
                                            description: The host's public key, as in "ssh-ed25519 AAAA...". Without it, the first apply pins the one it sees.
                                            type: string
                                            pattern: ^[\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$
                                          options:
                                            description: ssh_config options. HostName, User, Port, IdentityFile and ProxyJump are acted on.
                                            type: object
                                            propertyNames: { type: string }
                                            additionalProperties: { type: [ string, number, boolean ] }
                                          bastion:
                                            description: The host to go through, which may have a bastion of its own.
                                            type: object
                                            properties:
                                              address: { type: string, description: The bastion's host name or IP address. }
                                              port: { default: 22, description: The bastion's SSH port., type: integer, minimum: 1, maximum: 65535 }
                                              user:
                                                default: root
                                                description: Who logs in to the bastion.
                                                type: string
                                                pattern: ^[^\s\p{Cc}]+$
                                              keyPath:
                                                description: A private key on your machine, which apply sends to the service.
                                                type: string
                                                minLength: 1
                                              key: *key
                                              passphrase: *passphrase
                                              serviceKey: { description: "Logs in with the service's own key. See: slipway ssh-key", type: boolean }
                                              agent: { description: Also tries the keys in the SSH agent of an embedded service., type: boolean }
                                              hostKey:
                                                description: The host's public key, as in "ssh-ed25519 AAAA...". Without it, the first apply pins the one it sees.
                                                type: string
                                                pattern: ^[\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$
                                              options:
                                                description: ssh_config options. HostName, User, Port, IdentityFile and ProxyJump are acted on.
                                                type: object
                                                propertyNames: { type: string }
                                                additionalProperties: { type: [ string, number, boolean ] }
                                              bastion:
                                                description: The host to go through, which may have a bastion of its own.
                                                type: object
                                                properties:
                                                  address: { type: string, description: The bastion's host name or IP address. }
                                                  port: { default: 22, description: The bastion's SSH port., type: integer, minimum: 1, maximum: 65535 }
                                                  user:
                                                    default: root
                                                    description: Who logs in to the bastion.
                                                    type: string
                                                    pattern: ^[^\s\p{Cc}]+$
                                                  keyPath:
                                                    description: A private key on your machine, which apply sends to the service.
                                                    type: string
                                                    minLength: 1
                                                  key: *key
                                                  passphrase: *passphrase
                                                  serviceKey: { description: "Logs in with the service's own key. See: slipway ssh-key", type: boolean }
                                                  agent: { description: Also tries the keys in the SSH agent of an embedded service., type: boolean }
                                                  hostKey:
                                                    description: The host's public key, as in "ssh-ed25519 AAAA...". Without it, the first apply pins the one it sees.
                                                    type: string
                                                    pattern: ^[\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$
                                                  options:
                                                    description: ssh_config options. HostName, User, Port, IdentityFile and ProxyJump are acted on.
                                                    type: object
                                                    propertyNames: { type: string }
                                                    additionalProperties: { type: [ string, number, boolean ] }
                                                  bastion:
                                                    description: The host to go through, which may have a bastion of its own.
                                                    type: object
                                                    properties:
                                                      address: { type: string, description: The bastion's host name or IP address. }
                                                      port: { default: 22, description: The bastion's SSH port., type: integer, minimum: 1, maximum: 65535 }
                                                      user:
                                                        default: root
                                                        description: Who logs in to the bastion.
                                                        type: string
                                                        pattern: ^[^\s\p{Cc}]+$
                                                      keyPath:
                                                        description: A private key on your machine, which apply sends to the service.
                                                        type: string
                                                        minLength: 1
                                                      key: *key
                                                      passphrase: *passphrase
                                                      serviceKey: { description: "Logs in with the service's own key. See: slipway ssh-key", type: boolean }
                                                      agent: { description: Also tries the keys in the SSH agent of an embedded service., type: boolean }
                                                      hostKey:
                                                        description: The host's public key, as in "ssh-ed25519 AAAA...". Without it, the first apply pins the one it sees.
                                                        type: string
                                                        pattern: ^[\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$
                                                      options:
                                                        description: ssh_config options. HostName, User, Port, IdentityFile and ProxyJump are acted on.
                                                        type: object
                                                        propertyNames: { type: string }
                                                        additionalProperties: { type: [ string, number, boolean ] }
                                                      bastion:
                                                        description: The host to go through, which may have a bastion of its own.
                                                        type: object
                                                        properties:
                                                          address: { type: string, description: The bastion's host name or IP address. }
                                                          port: { default: 22, description: The bastion's SSH port., type: integer, minimum: 1, maximum: 65535 }
                                                          user:
                                                            default: root
                                                            description: Who logs in to the bastion.
                                                            type: string
                                                            pattern: ^[^\s\p{Cc}]+$
                                                          keyPath:
                                                            description: A private key on your machine, which apply sends to the service.
                                                            type: string
                                                            minLength: 1
                                                          key: *key
                                                          passphrase: *passphrase
                                                          serviceKey: { description: "Logs in with the service's own key. See: slipway ssh-key", type: boolean }
                                                          agent: { description: Also tries the keys in the SSH agent of an embedded service., type: boolean }
                                                          hostKey:
                                                            description: The host's public key, as in "ssh-ed25519 AAAA...". Without it, the first apply pins the one it sees.
                                                            type: string
                                                            pattern: ^[\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$
                                                          options:
                                                            description: ssh_config options. HostName, User, Port, IdentityFile and ProxyJump are acted on.
                                                            type: object
                                                            propertyNames: { type: string }
                                                            additionalProperties: { type: [ string, number, boolean ] }
                                                          bastion:
                                                            description: The host to go through, which may have a bastion of its own.
                                                            type: object
                                                            properties:
                                                              address: { type: string, description: The bastion's host name or IP address. }
                                                              port: { default: 22, description: The bastion's SSH port., type: integer, minimum: 1, maximum: 65535 }
                                                              user:
                                                                default: root
                                                                description: Who logs in to the bastion.
                                                                type: string
                                                                pattern: ^[^\s\p{Cc}]+$
                                                              keyPath:
                                                                description: A private key on your machine, which apply sends to the service.
                                                                type: string
                                                                minLength: 1
                                                              key: *key
                                                              passphrase: *passphrase
                                                              serviceKey: { description: "Logs in with the service's own key. See: slipway ssh-key", type: boolean }
                                                              agent: { description: Also tries the keys in the SSH agent of an embedded service., type: boolean }
                                                              hostKey:
                                                                description: The host's public key, as in "ssh-ed25519 AAAA...". Without it, the first apply pins the one it sees.
                                                                type: string
                                                                pattern: ^[\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$
                                                              options:
                                                                description: ssh_config options. HostName, User, Port, IdentityFile and ProxyJump are acted on.
                                                                type: object
                                                                propertyNames: { type: string }
                                                                additionalProperties: { type: [ string, number, boolean ] }
                                                              bastion:
                                                                description: The host to go through, which may have a bastion of its own.
                                                                type: object
                                                                properties:
                                                                  address: { type: string, description: The bastion's host name or IP address. }
                                                                  port: { default: 22, description: The bastion's SSH port., type: integer, minimum: 1, maximum: 65535 }
                                                                  user:
                                                                    default: root
                                                                    description: Who logs in to the bastion.
                                                                    type: string
                                                                    pattern: ^[^\s\p{Cc}]+$
                                                                  keyPath:
                                                                    description: A private key on your machine, which apply sends to the service.
                                                                    type: string
                                                                    minLength: 1
                                                                  key: *key
                                                                  passphrase: *passphrase
                                                                  serviceKey: { description: "Logs in with the service's own key. See: slipway ssh-key", type: boolean }
                                                                  agent: { description: Also tries the keys in the SSH agent of an embedded service., type: boolean }
                                                                  hostKey:
                                                                    description: The host's public key, as in "ssh-ed25519 AAAA...". Without it, the first apply pins the one it sees.
                                                                    type: string
                                                                    pattern: ^[\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$
                                                                  options:
                                                                    description: ssh_config options. HostName, User, Port, IdentityFile and ProxyJump are acted on.
                                                                    type: object
                                                                    propertyNames: { type: string }
                                                                    additionalProperties: { type: [ string, number, boolean ] }
                                                                  bastion: { description: "The host to go through, which may have a bastion of its own." }
                                                                required: [ address ]
                                                                additionalProperties: false
                                                            required: [ address ]
                                                            additionalProperties: false
                                                        required: [ address ]
                                                        additionalProperties: false
                                                    required: [ address ]
                                                    additionalProperties: false
                                                required: [ address ]
                                                additionalProperties: false
                                            required: [ address ]
                                            additionalProperties: false
                                        required: [ address ]
                                        additionalProperties: false
                                    required: [ address ]
                                    additionalProperties: false
                                required: [ address ]
                                additionalProperties: false
                              openSSH:
                                description: Like ssh, but filled in from your SSH config when you apply.
                                type: object
                                properties:
                                  address: { type: string, description: "A host name, an IP address, or an alias in your SSH config." }
                                  port:
                                    description: The SSH port, in place of the config's.
                                    type: integer
                                    minimum: 1
                                    maximum: 65535
                                  user:
                                    description: Who logs in, in place of the config's user.
                                    type: string
                                    pattern: ^[^\s\p{Cc}]+$
                                  keyPath:
                                    description: A private key on your machine, which apply sends to the service.
                                    type: string
                                    minLength: 1
                                  configPath: { description: "The SSH config to read. Default: ~/.ssh/config.", type: string, minLength: 1 }
                                  options:
                                    description: ssh_config options. HostName, User, Port, IdentityFile and ProxyJump are acted on.
                                    type: object
                                    propertyNames: { type: string }
                                    additionalProperties: { type: [ string, number, boolean ] }
                                  disableMultiplexing: { description: "k0sctl's setting for the ssh program, which Slipway does not run.", type: boolean }
                                required: [ address ]
                                additionalProperties: false
                              winRM:
                                description: How the service signs in to a Windows worker, in place of ssh.
                                type: object
                                properties:
                                  address:
                                    type: string
                                    description: A host name or an IP address. With the port, it is the host's identity.
                                  port:
                                    description: "The listener's port. Default: 5985, or 5986 with useHTTPS."
                                    type: integer
                                    minimum: 1
                                    maximum: 65535
                                  user:
                                    default: Administrator
                                    description: "Who signs in: an administrator, as NAME, DOMAIN\\NAME or NAME@DOMAIN."
                                    type: string
                                    pattern: ^[^:\p{Cc}]+$
                                  password:
                                    description: "The user's password, or { secretRef: NAME }."
                                    anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties:
                                          secretRef:
                                            type: string
                                            pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                            description: "The name of a secret that was stored with: slipway secret set NAME"
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  useHTTPS: { description: Connects with TLS. Port 5986 implies it., type: boolean }
                                  insecure:
                                    description: Accepts any certificate, so that anyone on the way can pose as the host.
                                    type: boolean
                                  useNTLM:
                                    description: Signs in with NTLM in place of basic. Over plain HTTP it also encrypts the messages.
                                    type: boolean
                                  caCert:
                                    description: "The CA of the host's certificate as PEM text, or { secretRef: NAME }."
                                    anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties:
                                          secretRef:
                                            type: string
                                            pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                            description: "The name of a secret that was stored with: slipway secret set NAME"
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  caCertPath:
                                    description: A file on your machine with the CA of the host's certificate.
                                    type: string
                                    minLength: 1
                                  cert:
                                    description: "A client certificate to sign in with as PEM text, or { secretRef: NAME }."
                                    anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties:
                                          secretRef:
                                            type: string
                                            pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                            description: "The name of a secret that was stored with: slipway secret set NAME"
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  certPath:
                                    description: A file on your machine with a client certificate to sign in with.
                                    type: string
                                    minLength: 1
                                  key: *key
                                  keyPath:
                                    description: A private key on your machine, which apply sends to the service.
                                    type: string
                                    minLength: 1
                                  tlsServerName:
                                    description: The name in the host's certificate, where that is not the address.
                                    type: string
                                    pattern: ^[A-Za-z0-9_]([\w.-]{0,251}[A-Za-z0-9_.])?$
                                  bastion: *bastion
                                required: [ address ]
                                additionalProperties: false
                              localhost:
                                description: The machine of an embedded service itself.
                                anyOf:
                                  - { type: boolean }
                                  - type: object
                                    properties: { enabled: { default: false, description: Makes this host that machine., type: boolean } }
                                    additionalProperties: false
                              reset:
                                description: Takes the host out of the cluster and wipes it, as removing it from the list does.
                                type: boolean
                              os:
                                description: The ID of its Linux, in place of that in /etc/os-release.
                                type: string
                                pattern: ^[a-z0-9._-]+$
                              environment: &environment
                                description: "Variables for k0s, hooks and downloads. A value may be { secretRef: NAME }."
                                type: object
                                propertyNames: { type: string, pattern: "^[A-Za-z_]\\w*$" }
                                additionalProperties:
                                  anyOf:
                                    - { type: string }
                                    - type: object
                                      properties:
                                        secretRef:
                                          type: string
                                          pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                          description: "The name of a secret that was stored with: slipway secret set NAME"
                                      required: [ secretRef ]
                                      additionalProperties: false
                              files: &files
                                description: Files to put on the host, and keep there.
                                maxItems: 500
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name: { description: The file's name in dstDir., type: string, minLength: 1 }
                                    src:
                                      description: A file, folder or glob beside this file, or a URL that the host downloads.
                                      anyOf:
                                        - { type: string, minLength: 1 }
                                        - type: object
                                          properties:
                                            upload:
                                              type: string
                                              pattern: ^[0-9a-f]{64}$
                                              description: The digest of a file that the service holds. The CLI writes it in place of a path.
                                          required: [ upload ]
                                          additionalProperties: false
                                    data:
                                      description: "The content as text, or { secretRef: NAME }, in place of src."
                                      anyOf:
                                        - { type: string }
                                        - type: object
                                          properties:
                                            secretRef:
                                              type: string
                                              pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                              description: "The name of a secret that was stored with: slipway secret set NAME"
                                          required: [ secretRef ]
                                          additionalProperties: false
                                    dst: { description: The file's full path on the host., type: string, minLength: 1 }
                                    dstDir: { description: The folder on the host., type: string, minLength: 1 }
                                    perm:
                                      description: The mode, in octal with a leading zero, like "0644".
                                      type: string
                                      pattern: ^0o?[0-7]{3,4}$
                                    dirPerm: { description: 'The mode of the folder, like "0755".', type: string, pattern: "^0o?[0-7]{3,4}$" }
                                    user: { description: The file's owner., type: string, pattern: "^\\w[\\w.-]*$" }
                                    group: { description: The file's group., type: string, pattern: "^\\w[\\w.-]*$" }
                                  additionalProperties: false
                              hooks: &hooks
                                description: Commands to run on the host, as the user who logs in. Make them safe to repeat.
                                type: object
                                properties:
                                  connect:
                                    description: Runs on every host, at the start of a change.
                                    type: object
                                    properties:
                                      after:
                                        description: Commands to run afterwards. The first that fails stops the change.
                                        type: array
                                        items: { type: string, minLength: 1 }
                                    additionalProperties: false
                                  apply:
                                    description: Runs on every host, around a change.
                                    type: object
                                    properties:
                                      before:
                                        description: Commands to run first. The first that fails stops the change.
                                        type: array
                                        items: { type: string, minLength: 1 }
                                      after:
                                        description: Commands to run afterwards. The first that fails stops the change.
                                        type: array
                                        items: { type: string, minLength: 1 }
                                    additionalProperties: false
                                  install:
                                    description: Runs around this host's install.
                                    type: object
                                    properties:
                                      before:
                                        description: Commands to run first. The first that fails stops the change.
                                        type: array
                                        items: { type: string, minLength: 1 }
                                      after:
                                        description: Commands to run afterwards. The first that fails stops the change.
                                        type: array
                                        items: { type: string, minLength: 1 }
                                    additionalProperties: false
                                  upgrade:
                                    description: Runs around this host's upgrade.
                                    type: object
                                    properties:
                                      before:
                                        description: Commands to run first. The first that fails stops the change.
                                        type: array
                                        items: { type: string, minLength: 1 }
                                      after:
                                        description: Commands to run afterwards. The first that fails stops the change.
                                        type: array
                                        items: { type: string, minLength: 1 }
                                    additionalProperties: false
                                  reset:
                                    description: Runs around this host's wipe.
                                    type: object
                                    properties:
                                      before:
                                        description: Commands to run first. The first that fails stops the change.
                                        type: array
                                        items: { type: string, minLength: 1 }
                                      after:
                                        description: Commands to run afterwards. The first that fails stops the change.
                                        type: array
                                        items: { type: string, minLength: 1 }
                                    additionalProperties: false
                                  backup:
                                    description: Runs around a backup, on the controller that it comes from.
                                    type: object
                                    properties:
                                      before:
                                        description: Commands to run first. The first that fails stops the change.
                                        type: array
                                        items: { type: string, minLength: 1 }
                                      after:
                                        description: Commands to run afterwards. The first that fails stops the change.
                                        type: array
                                        items: { type: string, minLength: 1 }
                                    additionalProperties: false
                                additionalProperties: false
                              useExistingK0s: { description: Uses the k0s binary that the host has., type: boolean }
                              hostname:
                                description: "The node's name. Default: the host's own."
                                type: string
                                pattern: ^[A-Za-z0-9_]([\w.-]{0,251}[A-Za-z0-9_.])?$
                              noTaints: { description: Lets any pod run on a controller+worker., type: boolean }
                              privateInterface:
                                description: The network interface whose address the other hosts use.
                                type: string
                                minLength: 1
                              privateAddress:
                                description: Where the other hosts reach this one. For dual stack, it may be one address of each family, with a comma.
                                type: string
                              dataDir:
                                description: "Where k0s keeps its data, which a wipe empties. Default: /var/lib/k0s."
                                type: string
                              kubeletRootDir: { description: "Where the kubelet keeps its data, which a wipe empties.", type: string }
                              installFlags:
                                description: Flags of k0s install, such as --labels=zone=a.
                                type: array
                                items: { type: string }
                              k0sInstallPath: { description: "Where the binary goes. Default: /usr/local/bin/k0s.", type: string }
                              k0sBinaryPath:
                                description: A k0s binary on your machine, to upload.
                                anyOf:
                                  - { type: string, minLength: 1 }
                                  - type: object
                                    properties:
                                      upload:
                                        type: string
                                        pattern: ^[0-9a-f]{64}$
                                        description: The digest of a file that the service holds. The CLI writes it in place of a path.
                                    required: [ upload ]
                                    additionalProperties: false
                              uploadBinary:
                                description: Has the service download k0s and pass it on, for a host with no way to the internet.
                                type: boolean
                              k0sDownloadURL:
                                description: Where the host downloads k0s. %v is the version and %p the architecture.
                                type: string
                                pattern: ^https?:\/\/[^\s@/]+\/\S+$
                              k0sSha256:
                                description: The binary's checksum, for a mirror that has no sha256sums.txt.
                                type: string
                                pattern: ^[0-9a-f]{64}$
                            required: [ role ]
                            additionalProperties: false
                        machines:
                          description: Machines that Slipway makes, in place of hosts or beside them.
                          type: object
                          properties:
                            provider:
                              type: string
                              enum: [ hetzner, digitalocean ]
                              description: Where the machines are. It cannot change.
                            location:
                              type: string
                              pattern: ^\w[\w.-]{0,62}$
                              description: The vendor's location or region, such as fsn1 or fra1. It cannot change.
                            credential:
                              default: default
                              description: The name of the vendor's token.
                              type: string
                              pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                            controllers:
                              description: The control plane. Leave it out if spec.hosts has the controllers.
                              type: object
                              properties:
                                size:
                                  type: string
                                  pattern: ^\w[\w.-]{0,62}$
                                  description: The vendor's name for the size, such as cpx22. Changing it replaces the machines one at a time.
                                image:
                                  description: "An image with cloud-init. Default: Ubuntu 24.04. Changing it replaces the machines."
                                  type: string
                                  pattern: ^\w[\w.-]{0,62}$
                                installFlags:
                                  description: Flags of k0s install, such as --labels=zone=a.
                                  type: array
                                  items: { type: string }
                                environment: *environment
                                files: *files
                                hooks: *hooks
                                count:
                                  default: 1
                                  description: 1, 3, 5 or 7. More than one get a load balancer.
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                role:
                                  default: controller
                                  description: Whether they run pods too. Changing it replaces the machines.
                                  type: string
                                  enum: [ controller, controller+worker ]
                                noTaints: { description: Lets any pod run on a controller+worker., type: boolean }
                              required: [ size ]
                              additionalProperties: false
                            pools:
                              default: []
                              description: Groups of workers.
                              maxItems: 50
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                    pattern: ^[a-z]([a-z0-9-]{0,18}[a-z0-9])?$
                                    description: Its name, which its machines and Nodes have in theirs.
                                  size:
                                    type: string
                                    pattern: ^\w[\w.-]{0,62}$
                                    description: The vendor's name for the size, such as cpx22. Changing it replaces the machines one at a time.
                                  image:
                                    description: "An image with cloud-init. Default: Ubuntu 24.04. Changing it replaces the machines."
                                    type: string
                                    pattern: ^\w[\w.-]{0,62}$
                                  installFlags:
                                    description: Flags of k0s install, such as --labels=zone=a.
                                    type: array
                                    items: { type: string }
                                  environment: *environment
                                  files: *files
                                  hooks: *hooks
                                  count: { type: integer, minimum: 0, maximum: 90, description: How many workers it has. }
                                required: [ name, size, count ]
                                additionalProperties: false
                            network:
                              description: "The private network's range. Default: a free /20 in 10.16.0.0/12. It cannot change."
                              type: string
                            allowSsh:
                              description: Who may reach SSH, besides a service with a fixed address. With neither, anyone may.
                              maxItems: 20
                              type: array
                              items: { type: string }
                            cloudProvider:
                              description: Leaves nodes for the vendor's cloud controller manager to initialize, which you install.
                              type: boolean
                            healing:
                              description: Replacing machines that have died. The plan asks for its approval once.
                              default: {}
                              type: object
                              properties:
                                enabled: { default: true, description: "If false, a dead machine is only reported.", type: boolean }
                                after:
                                  default: 4m
                                  description: How long a machine is down before its restart, and again before its replacement.
                                  type: string
                                  pattern: ^(\d{1,6}[dhms]){1,4}$
                                perHour:
                                  default: 2
                                  description: The most replacements in an hour.
                                  type: integer
                                  minimum: 1
                                  maximum: 20
                              additionalProperties: false
                          required: [ provider, location ]
                          additionalProperties: false
                        k0s:
                          description: The release and its configuration.
                          default: {}
                          type: object
                          properties:
                            version:
                              description: "A release, such as v1.34.3+k0s.0. Default: the channel's, resolved once."
                              type: string
                              pattern: ^v?\d+\.\d+\.\d+(-[\w.]+)?(\+k0s\.\d+)?$
                            versionChannel:
                              default: stable
                              description: Where the version comes from, if none is given.
                              type: string
                              enum: [ stable, latest ]
                            dynamicConfig: { description: Applies changes of the cluster-wide config with no restart., type: boolean }
                            config:
                              description: k0s's own ClusterConfig. Fields that are not listed here are passed on, and k0s judges them.
                              type: object
                              properties:
                                apiVersion: { type: [ string, "null" ] }
                                kind: { type: [ string, "null" ] }
                                metadata:
                                  anyOf:
                                    - type: object
                                      properties:
                                        name: { type: [ string, "null" ] }
                                        namespace: { type: [ string, "null" ] }
                                        labels:
                                          anyOf:
                                            - type: object
                                              propertyNames: { type: string }
                                              additionalProperties: { type: [ string, "null" ] }
                                            - { type: "null" }
                                        annotations:
                                          anyOf:
                                            - type: object
                                              propertyNames: { type: string }
                                              additionalProperties: { type: [ string, "null" ] }
                                            - { type: "null" }
                                      additionalProperties: {}
                                    - { type: "null" }
                                spec:
                                  description: The settings, as k0s documents them.
                                  anyOf:
                                    - type: object
                                      properties:
                                        api:
                                          description: The Kubernetes API server.
                                          anyOf:
                                            - type: object
                                              properties:
                                                address: { type: [ string, "null" ] }
                                                port:
                                                  anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                k0sApiPort:
                                                  anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                externalAddress:
                                                  description: The address of a load balancer in front of the controllers. The kubeconfig uses it.
                                                  type: [ string, "null" ]
                                                sans:
                                                  description: Further names and addresses for the API's certificate.
                                                  anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ]
                                                ca:
                                                  anyOf:
                                                    - type: object
                                                      properties: { expiresAfter: { type: [ string, "null" ] }, certificatesExpireAfter: { type: [ string, "null" ] } }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                extraArgs:
                                                  anyOf:
                                                    - type: object
                                                      propertyNames: { type: string }
                                                      additionalProperties: { type: [ string, "null" ] }
                                                    - { type: "null" }
                                                rawArgs: { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ] }
                                              additionalProperties: {}
                                            - { type: "null" }
                                        controllerManager: &controllerManager
                                          anyOf:
                                            - type: object
                                              properties:
                                                extraArgs:
                                                  anyOf:
                                                    - type: object
                                                      propertyNames: { type: string }
                                                      additionalProperties: { type: [ string, "null" ] }
                                                    - { type: "null" }
                                                rawArgs: { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ] }
                                              additionalProperties: {}
                                            - { type: "null" }
                                        scheduler: *controllerManager
                                        storage:
                                          description: "Where the cluster's state is kept: etcd or kine."
                                          anyOf:
                                            - type: object
                                              properties:
                                                type: { type: [ string, "null" ] }
                                                etcd:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        peerAddress: { type: [ string, "null" ] }
                                                        ca:
                                                          anyOf:
                                                            - type: object
                                                              properties: { expiresAfter: { type: [ string, "null" ] }, certificatesExpireAfter: { type: [ string, "null" ] } }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                        extraArgs:
                                                          anyOf:
                                                            - type: object
                                                              propertyNames: { type: string }
                                                              additionalProperties: { type: [ string, "null" ] }
                                                            - { type: "null" }
                                                        rawArgs: { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ] }
                                                        externalCluster:
                                                          anyOf:
                                                            - type: object
                                                              properties:
                                                                endpoints: { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ] }
                                                                etcdPrefix: { type: [ string, "null" ] }
                                                                ca: &ca
                                                                  anyOf:
                                                                    - anyOf:
                                                                        - anyOf:
                                                                            - { type: string, minLength: 1 }
                                                                            - type: object
                                                                              properties:
                                                                                secretRef:
                                                                                  type: string
                                                                                  pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                                                                  description: "The name of a secret that was stored with: slipway secret set NAME"
                                                                              required: [ secretRef ]
                                                                              additionalProperties: false
                                                                        - { type: string, const: "" }
                                                                    - { type: "null" }
                                                                clientCert: *ca
                                                                clientKey: *ca
                                                                caFile: { type: [ string, "null" ] }
                                                                clientCertFile: { type: [ string, "null" ] }
                                                                clientKeyFile: { type: [ string, "null" ] }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                kine:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        dataSource: *ca
                                                        extraArgs:
                                                          anyOf:
                                                            - type: object
                                                              propertyNames: { type: string }
                                                              additionalProperties: { type: [ string, "null" ] }
                                                            - { type: "null" }
                                                        rawArgs: { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ] }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                              additionalProperties: {}
                                            - { type: "null" }
                                        network:
                                          description: The cluster's network.
                                          anyOf:
                                            - type: object
                                              properties:
                                                provider: { description: "kuberouter, calico, or custom to bring your own.", type: [ string, "null" ] }
                                                podCIDR: { description: The pods' address range., type: [ string, "null" ] }
                                                serviceCIDR: { description: The services' address range., type: [ string, "null" ] }
                                                clusterDomain: { type: [ string, "null" ] }
                                                primaryAddressFamily: { type: [ string, "null" ] }
                                                coreDNS: &coreDNS
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        patches: &patches
                                                          anyOf:
                                                            - type: array
                                                              items:
                                                                anyOf:
                                                                  - type: object
                                                                    properties:
                                                                      target:
                                                                        anyOf:
                                                                          - type: object
                                                                            properties:
                                                                              kind: { type: [ string, "null" ] }
                                                                              name: { type: [ string, "null" ] }
                                                                              namespace: { type: [ string, "null" ] }
                                                                            additionalProperties: {}
                                                                          - { type: "null" }
                                                                      patch:
                                                                        anyOf:
                                                                          - type: object
                                                                            properties: { type: { type: [ string, "null" ] }, content: { type: [ string, "null" ] } }
                                                                            additionalProperties: {}
                                                                          - { type: "null" }
                                                                    additionalProperties: {}
                                                                  - { type: "null" }
                                                            - { type: "null" }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                dualStack:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        enabled: { type: [ boolean, "null" ] }
                                                        IPv6podCIDR: { type: [ string, "null" ] }
                                                        IPv6serviceCIDR: { type: [ string, "null" ] }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                calico:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        mode: { type: [ string, "null" ] }
                                                        overlay: { type: [ string, "null" ] }
                                                        vxlanPort:
                                                          anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                        vxlanVNI:
                                                          anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                        mtu:
                                                          anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                        wireguard: { type: [ boolean, "null" ] }
                                                        flexVolumeDriverPath: { type: [ string, "null" ] }
                                                        ipAutodetectionMethod: { type: [ string, "null" ] }
                                                        ipV6AutodetectionMethod: { type: [ string, "null" ] }
                                                        envVars:
                                                          anyOf:
                                                            - type: object
                                                              propertyNames: { type: string }
                                                              additionalProperties: { type: [ string, "null" ] }
                                                            - { type: "null" }
                                                        patches: *patches
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                kuberouter:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        autoMTU: { type: [ boolean, "null" ] }
                                                        mtu:
                                                          anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                        metricsPort:
                                                          anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                        hairpin: { type: [ string, "null" ] }
                                                        ipMasq: { type: [ boolean, "null" ] }
                                                        peerRouterASNs: { type: [ string, "null" ] }
                                                        peerRouterIPs: { type: [ string, "null" ] }
                                                        patches: *patches
                                                        extraArgs:
                                                          anyOf:
                                                            - type: object
                                                              propertyNames: { type: string }
                                                              additionalProperties: { type: [ string, "null" ] }
                                                            - { type: "null" }
                                                        rawArgs: { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ] }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                kubeProxy:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        disabled: { type: [ boolean, "null" ] }
                                                        mode: { type: [ string, "null" ] }
                                                        metricsBindAddress: { type: [ string, "null" ] }
                                                        healthzBindAddress: { type: [ string, "null" ] }
                                                        nftables:
                                                          anyOf:
                                                            - type: object
                                                              properties: { minSyncPeriod: { type: [ string, "null" ] }, syncPeriod: { type: [ string, "null" ] } }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                        iptables:
                                                          anyOf:
                                                            - type: object
                                                              properties:
                                                                masqueradeAll: { type: [ boolean, "null" ] }
                                                                masqueradeBit:
                                                                  anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                                minSyncPeriod: { type: [ string, "null" ] }
                                                                syncPeriod: { type: [ string, "null" ] }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                        ipvs:
                                                          anyOf:
                                                            - type: object
                                                              properties:
                                                                excludeCIDRs:
                                                                  anyOf: [ { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: string } ] }, { type: "null" } ]
                                                                minSyncPeriod: { type: [ string, "null" ] }
                                                                scheduler: { type: [ string, "null" ] }
                                                                strictARP: { type: [ boolean, "null" ] }
                                                                syncPeriod: { type: [ string, "null" ] }
                                                                tcpFinTimeout: { type: [ string, "null" ] }
                                                                tcpTimeout: { type: [ string, "null" ] }
                                                                udpTimeout: { type: [ string, "null" ] }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                        nodePortAddresses:
                                                          anyOf: [ { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: string } ] }, { type: "null" } ]
                                                        patches: *patches
                                                        extraArgs:
                                                          anyOf:
                                                            - type: object
                                                              propertyNames: { type: string }
                                                              additionalProperties: { type: [ string, "null" ] }
                                                            - { type: "null" }
                                                        rawArgs: { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ] }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                nodeLocalLoadBalancing:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        enabled: { type: [ boolean, "null" ] }
                                                        type: { type: [ string, "null" ] }
                                                        envoyProxy:
                                                          anyOf:
                                                            - type: object
                                                              properties:
                                                                image:
                                                                  anyOf:
                                                                    - anyOf:
                                                                        - type: object
                                                                          properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                                          additionalProperties: {}
                                                                        - { type: string }
                                                                    - { type: "null" }
                                                                imagePullPolicy: { type: [ string, "null" ] }
                                                                apiServerBindPort:
                                                                  anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                                konnectivityServerBindPort:
                                                                  anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                        traefik:
                                                          anyOf:
                                                            - type: object
                                                              properties:
                                                                image:
                                                                  anyOf:
                                                                    - type: object
                                                                      properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                                      additionalProperties: {}
                                                                    - { type: "null" }
                                                                imagePullPolicy: { type: [ string, "null" ] }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                controlPlaneLoadBalancing:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        type: { type: [ string, "null" ] }
                                                        keepalived:
                                                          anyOf:
                                                            - type: object
                                                              properties:
                                                                vrrpInstances:
                                                                  anyOf:
                                                                    - type: array
                                                                      items:
                                                                        anyOf:
                                                                          - type: object
                                                                            properties:
                                                                              virtualIPs: { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ] }
                                                                              interface: { type: [ string, "null" ] }
                                                                              authPass: *ca
                                                                              unicastPeers: { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ] }
                                                                              unicastSourceIP: { type: [ string, "null" ] }
                                                                            additionalProperties: {}
                                                                          - { type: "null" }
                                                                    - { type: "null" }
                                                                virtualServers:
                                                                  anyOf:
                                                                    - type: array
                                                                      items:
                                                                        anyOf:
                                                                          - type: object
                                                                            properties:
                                                                              ipAddress: { type: [ string, "null" ] }
                                                                              delayLoop: { type: [ string, "null" ] }
                                                                              lbAlgo: { type: [ string, "null" ] }
                                                                              lbKind: { type: [ string, "null" ] }
                                                                            additionalProperties: {}
                                                                          - { type: "null" }
                                                                    - { type: "null" }
                                                                configTemplateVRRP: { type: [ string, "null" ] }
                                                                configTemplateVS: { type: [ string, "null" ] }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                              additionalProperties: {}
                                            - { type: "null" }
                                        images:
                                          anyOf:
                                            - type: object
                                              properties:
                                                default_pull_policy: { type: [ string, "null" ] }
                                                repository: { type: [ string, "null" ] }
                                                konnectivity:
                                                  anyOf:
                                                    - type: object
                                                      properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                pushgateway:
                                                  anyOf:
                                                    - type: object
                                                      properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                metricsserver:
                                                  anyOf:
                                                    - type: object
                                                      properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                kubeproxy:
                                                  anyOf:
                                                    - type: object
                                                      properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                coredns:
                                                  anyOf:
                                                    - type: object
                                                      properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                pause:
                                                  anyOf:
                                                    - type: object
                                                      properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                windows:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        kubeproxy:
                                                          anyOf:
                                                            - type: object
                                                              properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                        pause:
                                                          anyOf:
                                                            - type: object
                                                              properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                calico:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        cni:
                                                          anyOf:
                                                            - type: object
                                                              properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                        flexvolume:
                                                          anyOf:
                                                            - type: object
                                                              properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                        node:
                                                          anyOf:
                                                            - type: object
                                                              properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                        kubecontrollers:
                                                          anyOf:
                                                            - type: object
                                                              properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                        windows:
                                                          anyOf:
                                                            - type: object
                                                              properties:
                                                                cni:
                                                                  anyOf:
                                                                    - type: object
                                                                      properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                                      additionalProperties: {}
                                                                    - { type: "null" }
                                                                node:
                                                                  anyOf:
                                                                    - type: object
                                                                      properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                                      additionalProperties: {}
                                                                    - { type: "null" }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                kuberouter:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        cni:
                                                          anyOf:
                                                            - type: object
                                                              properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                        cniInstaller:
                                                          anyOf:
                                                            - type: object
                                                              properties: { image: { type: [ string, "null" ] }, version: { type: [ string, "null" ] } }
                                                              additionalProperties: {}
                                                            - { type: "null" }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                              additionalProperties: {}
                                            - { type: "null" }
                                        installConfig:
                                          anyOf:
                                            - type: object
                                              properties:
                                                users:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        etcdUser: { type: [ string, "null" ] }
                                                        kineUser: { type: [ string, "null" ] }
                                                        konnectivityUser: { type: [ string, "null" ] }
                                                        kubeAPIserverUser: { type: [ string, "null" ] }
                                                        kubeSchedulerUser: { type: [ string, "null" ] }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                              additionalProperties: {}
                                            - { type: "null" }
                                        konnectivity:
                                          anyOf:
                                            - type: object
                                              properties:
                                                adminPort:
                                                  anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                agentPort:
                                                  anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                externalAddress: { type: [ string, "null" ] }
                                              additionalProperties: {}
                                            - { type: "null" }
                                        metricsServer: *coreDNS
                                        podSecurityPolicy:
                                          anyOf:
                                            - type: object
                                              properties: { defaultPolicy: { type: [ string, "null" ] } }
                                              additionalProperties: {}
                                            - { type: "null" }
                                        workerProfiles:
                                          anyOf:
                                            - type: array
                                              items:
                                                anyOf:
                                                  - type: object
                                                    properties:
                                                      name: { type: [ string, "null" ] }
                                                      values:
                                                        anyOf: [ { type: object, propertyNames: { type: string }, additionalProperties: {} }, { type: "null" } ]
                                                    additionalProperties: {}
                                                  - { type: "null" }
                                            - { type: "null" }
                                        featureGates:
                                          anyOf:
                                            - type: array
                                              items:
                                                anyOf:
                                                  - type: object
                                                    properties:
                                                      name: { type: [ string, "null" ] }
                                                      enabled: { type: [ boolean, "null" ] }
                                                      components: { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ] }
                                                    additionalProperties: {}
                                                  - { type: "null" }
                                            - { type: "null" }
                                        telemetry:
                                          description: Anonymous reports of use to k0s's makers.
                                          anyOf:
                                            - type: object
                                              properties: { enabled: { description: Sends them., type: [ boolean, "null" ] } }
                                              additionalProperties: {}
                                            - { type: "null" }
                                        extensions:
                                          description: Helm repositories and charts that k0s installs. A chart's values are kept as a secret.
                                          anyOf:
                                            - type: object
                                              properties:
                                                helm:
                                                  anyOf:
                                                    - type: object
                                                      properties:
                                                        repositories:
                                                          anyOf:
                                                            - type: array
                                                              items:
                                                                anyOf:
                                                                  - type: object
                                                                    properties:
                                                                      name: { type: [ string, "null" ] }
                                                                      url: { type: [ string, "null" ] }
                                                                      caFile: { type: [ string, "null" ] }
                                                                      certFile: { type: [ string, "null" ] }
                                                                      keyfile: { type: [ string, "null" ] }
                                                                      username: { type: [ string, "null" ] }
                                                                      password: *ca
                                                                    additionalProperties: {}
                                                                  - { type: "null" }
                                                            - { type: "null" }
                                                        charts:
                                                          anyOf:
                                                            - type: array
                                                              items:
                                                                anyOf:
                                                                  - type: object
                                                                    properties:
                                                                      name: { type: [ string, "null" ] }
                                                                      chartname: { type: [ string, "null" ] }
                                                                      version: { type: [ string, "null" ] }
                                                                      namespace: { type: [ string, "null" ] }
                                                                      values: *ca
                                                                    additionalProperties: {}
                                                                  - { type: "null" }
                                                            - { type: "null" }
                                                      additionalProperties: {}
                                                    - { type: "null" }
                                                storage:
                                                  anyOf:
                                                    - { type: object, properties: { type: { type: [ string, "null" ] } }, additionalProperties: {} }
                                                    - { type: "null" }
                                              additionalProperties: {}
                                            - { type: "null" }
                                      additionalProperties: {}
                                    - { type: "null" }
                              additionalProperties: {}
                          additionalProperties: false
                        options:
                          description: How changes are carried out.
                          default: {}
                          type: object
                          properties:
                            wait:
                              description: Waiting for nodes.
                              default: {}
                              type: object
                              properties:
                                enabled:
                                  default: true
                                  description: Waits for nodes to be Ready. If false, only for them to register.
                                  type: boolean
                              additionalProperties: false
                            drain:
                              description: Draining a node before its upgrade or removal.
                              default: {}
                              type: object
                              properties:
                                enabled:
                                  default: true
                                  description: Drains nodes. If false, their pods are not moved first.
                                  type: boolean
                                gracePeriod:
                                  default: 120s
                                  description: How long each pod has to stop.
                                  type: string
                                  pattern: ^((\d+(\.\d+)?(ms|[hms]))+|0)$
                                timeout:
                                  default: 300s
                                  description: How long a drain may take.
                                  type: string
                                  pattern: ^((\d+(\.\d+)?(ms|[hms]))+|0)$
                                force: { default: true, description: Also evicts pods that nothing would make again., type: boolean }
                                ignoreDaemonSets: { default: true, description: Goes on although DaemonSets' pods stay., type: boolean }
                                deleteEmptyDirData:
                                  default: true
                                  description: Also evicts pods that have emptyDir volumes, whose data is lost.
                                  type: boolean
                                podSelector: { description: Evicts only the pods with these labels., type: string, minLength: 1 }
                                skipWaitForDeleteTimeout:
                                  description: Does not wait for pods whose deletion began longer ago than this.
                                  type: string
                                  pattern: ^((\d+(\.\d+)?(ms|[hms]))+|0)$
                              additionalProperties: false
                            evictTaint:
                              description: Tainting a node before its upgrade or removal.
                              default: {}
                              type: object
                              properties:
                                enabled: { default: false, description: Puts the taint on., type: boolean }
                                taint:
                                  default: k0sctl.k0sproject.io/evict=true
                                  description: The taint, as key=value.
                                  type: string
                                  pattern: ^\w[\w./-]*=[\w.-]*$
                                effect:
                                  default: NoExecute
                                  description: What happens to pods that do not tolerate it.
                                  type: string
                                  enum: [ NoExecute, NoSchedule, PreferNoSchedule ]
                                controllerWorkers: { default: false, description: Also taints controller+worker hosts., type: boolean }
                              additionalProperties: false
                            concurrency:
                              description: How much happens at once.
                              default: {}
                              type: object
                              properties:
                                limit:
                                  default: 30
                                  description: The most hosts to work on at once.
                                  type: integer
                                  minimum: 1
                                  maximum: 9007199254740991
                                uploads:
                                  default: 5
                                  description: The most hosts to upload to at once.
                                  type: integer
                                  minimum: 1
                                  maximum: 9007199254740991
                                workerDisruptionPercent:
                                  default: 10
                                  description: The share of workers that restart together, and at least one.
                                  type: integer
                                  minimum: 0
                                  maximum: 100
                              additionalProperties: false
                            skipDowngradeCheck:
                              default: false
                              description: Lets the version go back, which k0s does not support.
                              type: boolean
                            skipPortCheck: { description: Joins a node even if a port that it needs is blocked., type: boolean }
                          additionalProperties: false
                        manifests:
                          description: Kubernetes objects to apply. One that is given as text is kept as a secret. One that is removed is pruned.
                          type: array
                          items:
                            anyOf:
                              - { type: string, minLength: 1 }
                              - { type: object, propertyNames: { type: string }, additionalProperties: {} }
                        backups:
                          description: Scheduled backups.
                          type: object
                          properties:
                            every:
                              default: 24h
                              description: "How often to take one: 15m or more."
                              type: string
                              pattern: ^((\d+(\.\d+)?(ms|[hms]))+|0)$
                            keep:
                              default: 7
                              description: How many scheduled backups to keep.
                              type: integer
                              minimum: 1
                              maximum: 500
                          additionalProperties: false
                        kubeconfig:
                          description: The names inside the kubeconfig.
                          default: {}
                          type: object
                          properties:
                            cluster: { description: "The cluster's name. Default: metadata.name.", type: string, minLength: 1 }
                            user: { default: admin, description: The user's name., type: string, minLength: 1 }
                          additionalProperties: false
                      additionalProperties: false
                      description: How it should be.
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1, description: The version of Slipway's own form. }
                    kind: { type: string, const: Mk8sCluster, description: What the resource is. }
                    metadata: &metadata2
                      type: object
                      properties:
                        name:
                          type: string
                          pattern: ^[a-z][a-z0-9-]{0,61}[a-z0-9]$
                          description: Its name, unique within its kind. Another name is another resource.
                        labels:
                          default: {}
                          description: Your own labels, by which commands and rollouts select resources. They stay in Slipway.
                          type: object
                          propertyNames: { type: string, pattern: "^\\w[\\w./-]{0,62}$" }
                          additionalProperties: { type: string, pattern: "^[\\w./-]{0,63}$" }
                      required: [ name ]
                      additionalProperties: false
                      description: The resource's name and labels.
                    policy: *policy
                    dependsOn:
                      description: Resources that must be applied first and deleted last, such as doks/staging.
                      maxItems: 100
                      type: array
                      items: { type: string }
                    spec:
                      type: object
                      properties:
                        credential:
                          description: "The stored key to use. Default: the one named default."
                          type: string
                          pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                        org:
                          description: "The Control Plane org. Default: the credential's own."
                          type: string
                          pattern: ^[a-z][a-z0-9-]{0,61}[a-z0-9]$
                        description: { description: "What it is for, as Control Plane shows it.", type: string, maxLength: 250 }
                        tags:
                          description: Control Plane tags.
                          type: object
                          propertyNames: { type: string, minLength: 1 }
                          additionalProperties: { type: [ string, number, boolean ] }
                        kubeconfigServiceAccount:
                          description: The service account whose key goes in the kubeconfig. Without it there is no kubeconfig.
                          type: string
                          pattern: ^[a-z][a-z0-9-]{0,61}[a-z0-9]$
                        kubeconfigExpireSeconds:
                          description: "A kubeconfig's life: at least 3600, and a week by default. It is renewed at half of that."
                          type: integer
                          minimum: -9007199254740991
                          maximum: 2147483647
                        version:
                          type: string
                          pattern: ^\d+\.\d+\.\d+$
                          description: The Kubernetes version, with all three numbers. It can only go up.
                        firewall:
                          description: Who may reach the Kubernetes API. Without it, everyone may.
                          minItems: 1
                          type: array
                          items:
                            type: object
                            properties:
                              sourceCIDR: { type: string, description: "An address range, like 203.0.113.7/32." }
                              description: { type: string, minLength: 1 }
                            required: [ sourceCIDR ]
                            additionalProperties: false
                        provider:
                          type: object
                          properties:
                            aws:
                              type: object
                              properties:
                                autoscaler: &autoscaler
                                  description: How pools grow and shrink between minSize and maxSize.
                                  type: object
                                  properties:
                                    expander: { minItems: 1, maxItems: 3, type: array, items: { type: string, minLength: 1 } }
                                    unneededTime: { type: string, minLength: 1 }
                                    unreadyTime: { type: string, minLength: 1 }
                                    utilizationThreshold: { type: number, minimum: 0.1, maximum: 1 }
                                  additionalProperties: false
                                preInstallScript:
                                  description: "A script that each new node runs before it joins. It starts with #!."
                                  type: string
                                  pattern: ^\s*(#!|resolve:ssm:)
                                networking: &networking
                                  description: The cluster's own address ranges and DNS.
                                  type: object
                                  properties:
                                    serviceNetwork:
                                      type: string
                                      minLength: 1
                                      description: The services' address range. Changing it replaces the cluster.
                                    podNetwork:
                                      type: string
                                      minLength: 1
                                      description: The pods' address range. Changing it replaces the cluster.
                                    dnsForwarder: { type: string, minLength: 1 }
                                  additionalProperties: false
                                region:
                                  type: string
                                  minLength: 1
                                  description: The cloud's region. Changing it replaces the cluster.
                                vpcId:
                                  type: string
                                  minLength: 1
                                  description: The ID of the nodes' VPC. Changing it replaces the cluster.
                                deployRoleArn:
                                  type: string
                                  minLength: 1
                                  description: The role that Control Plane assumes to make the nodes.
                                deployRoleChain:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      roleArn: { type: string, minLength: 1 }
                                      externalId: { type: string, minLength: 1 }
                                      sessionNamePrefix: { type: string, minLength: 1 }
                                    required: [ roleArn ]
                                    additionalProperties: false
                                image:
                                  type: object
                                  properties:
                                    recommended:
                                      type: string
                                      minLength: 1
                                      description: One of the images that Control Plane recommends, by name.
                                    exact: { type: string, minLength: 1, description: "An image of your choice, by its ID." }
                                  additionalProperties: false
                                  minProperties: 1
                                  maxProperties: 1
                                  description: The nodes' operating system image.
                                skipCreateRoles: { type: boolean }
                                awsTags: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                keyPair: { type: string, minLength: 1 }
                                diskEncryptionKeyArn: { type: string, minLength: 1 }
                                securityGroupIds: { type: array, items: { type: string, minLength: 1 } }
                                extraNodePolicies: { type: array, items: { type: string, minLength: 1 } }
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                      minSize:
                                        default: 0
                                        description: The fewest nodes that the autoscaler leaves.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      maxSize:
                                        default: 0
                                        description: The most nodes that the autoscaler makes.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      instanceTypes:
                                        minItems: 1
                                        type: array
                                        items: { type: string, minLength: 1 }
                                        description: The EC2 instance types to choose from.
                                      subnetIds:
                                        minItems: 1
                                        type: array
                                        items: { type: string, minLength: 1 }
                                        description: The IDs of the subnets to spread the nodes over.
                                      bootDiskSize:
                                        default: 20
                                        type: integer
                                        minimum: 20
                                        maximum: 9007199254740991
                                        description: The size of each node's disk, in GB.
                                      onDemandBaseCapacity:
                                        default: 0
                                        description: How many nodes are always on demand, not spot.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      onDemandPercentageAboveBaseCapacity:
                                        default: 0
                                        description: The share of further nodes that are on demand. The rest are spot.
                                        type: integer
                                        minimum: 0
                                        maximum: 100
                                      spotAllocationStrategy: { type: string, minLength: 1 }
                                      overrideImage:
                                        description: An image for this pool, in place of the cluster's.
                                        type: object
                                        properties:
                                          recommended:
                                            type: string
                                            minLength: 1
                                            description: One of the images that Control Plane recommends, by name.
                                          exact: { type: string, minLength: 1, description: "An image of your choice, by its ID." }
                                        additionalProperties: false
                                        minProperties: 1
                                        maxProperties: 1
                                      extraSecurityGroupIds: { type: array, items: { type: string, minLength: 1 } }
                                      cpuOptions:
                                        type: object
                                        properties: { nestedVirtualization: { type: boolean } }
                                        additionalProperties: false
                                    required: [ name, instanceTypes, subnetIds ]
                                    additionalProperties: false
                              required: [ region, vpcId, deployRoleArn, image ]
                              additionalProperties: false
                              description: EC2 instances in your AWS account.
                            azure:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript:
                                  description: "A script that each new node runs before it joins. It starts with #!."
                                  type: string
                                  pattern: ^\s*(#!|resolve:ssm:)
                                networking: *networking
                                location: { type: string, minLength: 1, description: The Azure region. Changing it replaces the cluster. }
                                subscriptionId:
                                  type: string
                                  minLength: 1
                                  description: The Azure subscription. Changing it replaces the cluster.
                                resourceGroup:
                                  type: string
                                  minLength: 1
                                  description: The Azure resource group. Changing it replaces the cluster.
                                networkId: { type: string, minLength: 1, description: The ID of the nodes' network. }
                                sdkSecretLink:
                                  type: string
                                  description: "The Control Plane secret that holds the Azure login: a name or a link."
                                sshKeys:
                                  minItems: 1
                                  type: array
                                  items: { type: string, minLength: 1 }
                                  description: The SSH keys that may log in to the nodes.
                                image:
                                  type: object
                                  properties: &properties
                                    recommended:
                                      type: string
                                      minLength: 1
                                      description: One of the images that Control Plane recommends, by name.
                                    reference:
                                      type: object
                                      properties:
                                        publisher: { type: string, minLength: 1 }
                                        offer: { type: string, minLength: 1 }
                                        sku: { type: string, minLength: 1 }
                                        version: { type: string, minLength: 1 }
                                      required: [ publisher, offer, sku, version ]
                                      additionalProperties: false
                                  additionalProperties: false
                                  minProperties: 1
                                  maxProperties: 1
                                  description: The nodes' operating system image.
                                tags: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                      minSize:
                                        default: 0
                                        description: The fewest nodes that the autoscaler leaves.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      maxSize:
                                        default: 0
                                        description: The most nodes that the autoscaler makes.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      size: { type: string, minLength: 1, description: "The type of machine, as the cloud names it." }
                                      subnetId: { type: string, minLength: 1, description: The ID of the nodes' subnet. }
                                      zones:
                                        type: array
                                        items: { type: integer, minimum: 1, maximum: 3 }
                                        description: The availability zones to spread the nodes over.
                                      bootDiskSize:
                                        type: integer
                                        minimum: 30
                                        maximum: 9007199254740991
                                        description: The size of each node's disk, in GB.
                                      overrideImage:
                                        description: An image for this pool, in place of the cluster's.
                                        type: object
                                        properties: *properties
                                        additionalProperties: false
                                        minProperties: 1
                                        maxProperties: 1
                                    required: [ name, size, subnetId, zones, bootDiskSize ]
                                    additionalProperties: false
                              required: [ location, subscriptionId, resourceGroup, networkId, sdkSecretLink, sshKeys, image ]
                              additionalProperties: false
                              description: Virtual machines in your Azure subscription.
                            gcp:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript:
                                  description: "A script that each new node runs before it joins. It starts with #!."
                                  type: string
                                  pattern: ^\s*(#!|resolve:ssm:)
                                networking: *networking
                                projectId: { type: string, minLength: 1, description: The Google Cloud project. }
                                region:
                                  type: string
                                  minLength: 1
                                  description: The cloud's region. Changing it replaces the cluster.
                                network:
                                  type: string
                                  minLength: 1
                                  description: The name of the nodes' VPC network. Changing it replaces the cluster.
                                saKeyLink:
                                  type: string
                                  description: "The Control Plane secret that holds the service account's key: a name or a link."
                                image:
                                  type: object
                                  properties: &properties1
                                    recommended:
                                      type: string
                                      minLength: 1
                                      description: One of the images that Control Plane recommends, by name.
                                    exact: { type: string, minLength: 1, description: "An image of your choice, by its ID." }
                                    family:
                                      type: object
                                      properties: { project: { type: string, minLength: 1 }, family: { type: string, minLength: 1 } }
                                      required: [ project, family ]
                                      additionalProperties: false
                                  additionalProperties: false
                                  minProperties: 1
                                  maxProperties: 1
                                  description: The nodes' operating system image.
                                labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                tags: { type: array, items: { type: string, minLength: 1 } }
                                metadata: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                      minSize:
                                        default: 0
                                        description: The fewest nodes that the autoscaler leaves.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      maxSize:
                                        default: 0
                                        description: The most nodes that the autoscaler makes.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      machineType: { type: string, minLength: 1, description: "The type of machine, as the cloud names it." }
                                      zone: { type: string, minLength: 1, description: The nodes' zone. }
                                      subnet: { type: string, minLength: 1, description: The nodes' subnet. }
                                      bootDiskSize:
                                        type: integer
                                        minimum: 20
                                        maximum: 9007199254740991
                                        description: The size of each node's disk, in GB.
                                      assignPublicIP: { type: boolean }
                                      preemptible: { type: boolean }
                                      localPersistentDisks: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                      overrideImage:
                                        description: An image for this pool, in place of the cluster's.
                                        type: object
                                        properties: *properties1
                                        additionalProperties: false
                                        minProperties: 1
                                        maxProperties: 1
                                    required: [ name, machineType, zone, subnet, bootDiskSize ]
                                    additionalProperties: false
                              required: [ projectId, region, network, saKeyLink, image ]
                              additionalProperties: false
                              description: Virtual machines in your Google Cloud project.
                            triton:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript:
                                  description: "A script that each new node runs before it joins. It starts with #!."
                                  type: string
                                  pattern: ^\s*(#!|resolve:ssm:)
                                networking: *networking
                                location:
                                  type: string
                                  minLength: 1
                                  description: The Control Plane location that runs the control plane, such as aws-eu-central-1. Changing it replaces the cluster.
                                privateNetworkId:
                                  type: string
                                  minLength: 1
                                  description: The ID of the nodes' private network. Changing it replaces the cluster.
                                imageId: { type: string, minLength: 1, description: The ID of the nodes' operating system image. }
                                connection:
                                  type: object
                                  properties:
                                    url: { type: string, minLength: 1, description: The API's URL. }
                                    account: { type: string, minLength: 1, description: The Triton account. }
                                    user: { type: string, minLength: 1 }
                                    privateKeySecretLink:
                                      type: string
                                      description: "The Control Plane secret that holds the account's key pair: a name or a link."
                                  required: [ url, account, privateKeySecretLink ]
                                  additionalProperties: false
                                  description: How Control Plane reaches Triton's API.
                                loadBalancer:
                                  type: object
                                  properties:
                                    manual:
                                      type: object
                                      properties:
                                        packageId: { type: string, minLength: 1 }
                                        imageId: { type: string, minLength: 1, description: The ID of the nodes' operating system image. }
                                        publicNetworkId: { type: string, minLength: 1 }
                                        count: { default: 1, type: integer, minimum: 1, maximum: 3 }
                                        cnsInternalDomain: { type: string, minLength: 1 }
                                        cnsPublicDomain: { type: string, minLength: 1 }
                                        privateNetworkIds: { type: array, items: { type: string, minLength: 1 } }
                                        metadata: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                        tags: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                        logging:
                                          type: object
                                          properties:
                                            nodePort: { type: integer, minimum: 0, maximum: 65535 }
                                            externalSyslog: { type: string, minLength: 1 }
                                          additionalProperties: false
                                      required: [ packageId, imageId, publicNetworkId, cnsInternalDomain, cnsPublicDomain ]
                                      additionalProperties: false
                                    gateway: { type: object, properties: {}, additionalProperties: false }
                                    none: { type: object, properties: {}, additionalProperties: false }
                                  additionalProperties: false
                                  minProperties: 1
                                  maxProperties: 1
                                firewallEnabled: { type: boolean }
                                sshKeys:
                                  description: The SSH keys that may log in to the nodes.
                                  type: array
                                  items: { type: string, minLength: 1 }
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                      minSize:
                                        default: 0
                                        description: The fewest nodes that the autoscaler leaves.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      maxSize:
                                        default: 0
                                        description: The most nodes that the autoscaler makes.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      packageId: { type: string, minLength: 1, description: "The type of machine, as the cloud names it." }
                                      overrideImageId: { type: string, minLength: 1 }
                                      publicNetworkId: { type: string, minLength: 1 }
                                      privateNetworkIds: { type: array, items: { type: string, minLength: 1 } }
                                      tritonTags: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                    required: [ name, packageId ]
                                    additionalProperties: false
                              required: [ location, privateNetworkId, imageId, connection ]
                              additionalProperties: false
                              description: Instances in a Triton data center.
                            digitalocean:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript:
                                  description: "A script that each new node runs before it joins. It starts with #!."
                                  type: string
                                  pattern: ^\s*(#!|resolve:ssm:)
                                networking: *networking
                                region:
                                  type: string
                                  minLength: 1
                                  description: The cloud's region. Changing it replaces the cluster.
                                vpcId:
                                  type: string
                                  minLength: 1
                                  description: The ID of the nodes' VPC. Changing it replaces the cluster.
                                tokenSecretLink:
                                  type: string
                                  description: "The Control Plane secret that holds the cloud's API token: a name or a link."
                                image: { type: string, minLength: 1, description: The nodes' operating system image. }
                                sshKeys:
                                  minItems: 1
                                  type: array
                                  items: { type: string, minLength: 1 }
                                  description: The SSH keys that may log in to the nodes.
                                extraSshKeys: { type: array, items: { type: string, minLength: 1 } }
                                digitalOceanTags: { type: array, items: { type: string, minLength: 1 } }
                                reservedIPs:
                                  description: Reserved addresses to give to the nodes.
                                  type: array
                                  items: { type: string, minLength: 1 }
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                      minSize:
                                        default: 0
                                        description: The fewest nodes that the autoscaler leaves.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      maxSize:
                                        default: 0
                                        description: The most nodes that the autoscaler makes.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      dropletSize: { type: string, minLength: 1, description: "The type of machine, as the cloud names it." }
                                      overrideImage: { description: "An image for this pool, in place of the cluster's.", type: string, minLength: 1 }
                                    required: [ name, dropletSize ]
                                    additionalProperties: false
                              required: [ region, vpcId, tokenSecretLink, image, sshKeys ]
                              additionalProperties: false
                              description: Droplets in your DigitalOcean account.
                            ephemeral:
                              type: object
                              properties:
                                location:
                                  type: string
                                  minLength: 1
                                  description: The Control Plane location that runs the control plane, such as aws-eu-central-1. Changing it replaces the cluster.
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                      count: { type: integer, minimum: 0, maximum: 4, description: How many nodes it has. }
                                      arch: { type: string, minLength: 1, description: "The nodes' architecture: amd64 or arm64." }
                                      flavor: { default: debian, description: The nodes' Linux distribution., type: string, minLength: 1 }
                                      cpu: { type: string, minLength: 1, description: "Each node's CPUs, like \"2\"." }
                                      memory: { type: string, minLength: 1, description: "Each node's memory, like 4Gi." }
                                    required: [ name, count, arch, cpu, memory ]
                                    additionalProperties: false
                              required: [ location ]
                              additionalProperties: false
                              description: Short-lived nodes of Control Plane's own, for tests.
                            generic:
                              type: object
                              properties:
                                location:
                                  type: string
                                  minLength: 1
                                  description: The Control Plane location that runs the control plane, such as aws-eu-central-1. Changing it replaces the cluster.
                                networking: *networking
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items: &items
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                    required: [ name ]
                                    additionalProperties: false
                              required: [ location ]
                              additionalProperties: false
                              description: "Machines of your own. Add each with: slipway join"
                            hetzner:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript:
                                  description: "A script that each new node runs before it joins. It starts with #!."
                                  type: string
                                  pattern: ^\s*(#!|resolve:ssm:)
                                networking: *networking
                                region:
                                  type: string
                                  minLength: 1
                                  description: The cloud's region. Changing it replaces the cluster.
                                networkId: { type: string, minLength: 1, description: The ID of the nodes' network. }
                                tokenSecretLink:
                                  type: string
                                  description: "The Control Plane secret that holds the cloud's API token: a name or a link."
                                image:
                                  default: ubuntu-20.04
                                  description: The nodes' operating system image.
                                  type: string
                                  minLength: 1
                                firewallId: { type: string, minLength: 1 }
                                sshKey: { description: An SSH key that may log in to the nodes., type: string, minLength: 1 }
                                hetznerLabels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                floatingIPSelector: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                      minSize:
                                        default: 0
                                        description: The fewest nodes that the autoscaler leaves.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      maxSize:
                                        default: 0
                                        description: The most nodes that the autoscaler makes.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      serverType: { type: string, minLength: 1, description: "The type of machine, as the cloud names it." }
                                      overrideImage: { description: "An image for this pool, in place of the cluster's.", type: string, minLength: 1 }
                                    required: [ name, serverType ]
                                    additionalProperties: false
                                dedicatedServerNodePools:
                                  description: "Pools of dedicated servers that you add yourself, with: slipway join"
                                  type: array
                                  items: *items
                              required: [ region, networkId, tokenSecretLink ]
                              additionalProperties: false
                              description: Servers in your Hetzner project.
                            lambdalabs:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript:
                                  description: "A script that each new node runs before it joins. It starts with #!."
                                  type: string
                                  pattern: ^\s*(#!|resolve:ssm:)
                                region:
                                  type: string
                                  minLength: 1
                                  description: The cloud's region. Changing it replaces the cluster.
                                tokenSecretLink:
                                  type: string
                                  description: "The Control Plane secret that holds the cloud's API token: a name or a link."
                                sshKey: { type: string, minLength: 1, description: An SSH key that may log in to the nodes. }
                                fileSystems: { type: array, items: { type: string, minLength: 1 } }
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                      minSize:
                                        default: 0
                                        description: The fewest nodes that the autoscaler leaves.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      maxSize:
                                        default: 0
                                        description: The most nodes that the autoscaler makes.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      instanceType: { type: string, minLength: 1, description: "The type of machine, as the cloud names it." }
                                    required: [ name, instanceType ]
                                    additionalProperties: false
                                unmanagedNodePools: &unmanagedNodePools
                                  description: "Pools of machines that you add yourself, with: slipway join"
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                    required: [ name ]
                                    additionalProperties: false
                              required: [ region, tokenSecretLink, sshKey ]
                              additionalProperties: false
                              description: GPU instances in your Lambda account.
                            linode:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript:
                                  description: "A script that each new node runs before it joins. It starts with #!."
                                  type: string
                                  pattern: ^\s*(#!|resolve:ssm:)
                                networking: *networking
                                region:
                                  type: string
                                  minLength: 1
                                  description: The cloud's region. Changing it replaces the cluster.
                                vpcId:
                                  type: string
                                  minLength: 1
                                  description: The ID of the nodes' VPC. Changing it replaces the cluster.
                                tokenSecretLink:
                                  type: string
                                  description: "The Control Plane secret that holds the cloud's API token: a name or a link."
                                image: { type: string, minLength: 1, description: The nodes' operating system image. }
                                firewallId: { type: string, minLength: 1 }
                                authorizedUsers: { type: array, items: { type: string, minLength: 1 } }
                                authorizedKeys: { type: array, items: { type: string, minLength: 1 } }
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                      minSize:
                                        default: 0
                                        description: The fewest nodes that the autoscaler leaves.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      maxSize:
                                        default: 0
                                        description: The most nodes that the autoscaler makes.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      serverType: { type: string, minLength: 1, description: "The type of machine, as the cloud names it." }
                                      subnetId: { type: string, minLength: 1, description: The ID of the nodes' subnet. }
                                      overrideImage: { description: "An image for this pool, in place of the cluster's.", type: string, minLength: 1 }
                                    required: [ name, serverType, subnetId ]
                                    additionalProperties: false
                              required: [ region, vpcId, tokenSecretLink, image ]
                              additionalProperties: false
                              description: Linodes in your account.
                            oblivus:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript:
                                  description: "A script that each new node runs before it joins. It starts with #!."
                                  type: string
                                  pattern: ^\s*(#!|resolve:ssm:)
                                datacenter:
                                  type: string
                                  minLength: 1
                                  description: The cloud's data center. Changing it replaces the cluster.
                                tokenSecretLink:
                                  type: string
                                  description: "The Control Plane secret that holds the cloud's API token: a name or a link."
                                sshKeys:
                                  description: The SSH keys that may log in to the nodes.
                                  type: array
                                  items: { type: string, minLength: 1 }
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                      minSize:
                                        default: 0
                                        description: The fewest nodes that the autoscaler leaves.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      maxSize:
                                        default: 0
                                        description: The most nodes that the autoscaler makes.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      flavor: { type: string, minLength: 1, description: "The type of machine, as the cloud names it." }
                                    required: [ name, flavor ]
                                    additionalProperties: false
                                unmanagedNodePools: *unmanagedNodePools
                              required: [ datacenter, tokenSecretLink ]
                              additionalProperties: false
                              description: GPU machines in your Oblivus account.
                            paperspace:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript:
                                  description: "A script that each new node runs before it joins. It starts with #!."
                                  type: string
                                  pattern: ^\s*(#!|resolve:ssm:)
                                region:
                                  type: string
                                  minLength: 1
                                  description: The cloud's region. Changing it replaces the cluster.
                                networkId: { type: string, minLength: 1, description: The ID of the nodes' network. }
                                tokenSecretLink:
                                  type: string
                                  description: "The Control Plane secret that holds the cloud's API token: a name or a link."
                                sharedDrives: { type: array, items: { type: string, minLength: 1 } }
                                userIds: { type: array, items: { type: string, minLength: 1 } }
                                nodePools:
                                  description: The groups of nodes. Removing one needs approval.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        pattern: ^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                        description: The pool's name.
                                      labels:
                                        description: Kubernetes labels for its nodes.
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: string }
                                      taints:
                                        description: Kubernetes taints for its nodes.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { description: The most pods on one node., type: integer, minimum: 16, maximum: 250 }
                                      minSize:
                                        default: 0
                                        description: The fewest nodes that the autoscaler leaves.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      maxSize:
                                        default: 0
                                        description: The most nodes that the autoscaler makes.
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                      machineType: { type: string, minLength: 1, description: "The type of machine, as the cloud names it." }
                                      publicIpType:
                                        type: string
                                        enum: [ none, dynamic, static ]
                                        description: Whether each node has a public address, and whether it keeps it.
                                      bootDiskSize:
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                        description: The size of each node's disk, in GB.
                                    required: [ name, machineType, publicIpType ]
                                    additionalProperties: false
                                unmanagedNodePools: *unmanagedNodePools
                              required: [ region, networkId, tokenSecretLink ]
                              additionalProperties: false
                              description: Machines in your Paperspace account.
                          additionalProperties: false
                          minProperties: 1
                          maxProperties: 1
                          description: "Where the nodes run: exactly one of these. Changing it replaces the cluster."
                        addOns:
                          description: What Control Plane installs in the cluster. An empty mapping, {}, turns one on.
                          type: object
                          properties:
                            dashboard:
                              description: The Kubernetes dashboard.
                              type: object
                              properties: {}
                              additionalProperties: false
                            headlamp:
                              description: Headlamp, a web interface to the cluster.
                              type: object
                              properties: {}
                              additionalProperties: false
                            awsWorkloadIdentity:
                              description: Lets pods assume AWS roles.
                              type: object
                              properties: {}
                              additionalProperties: false
                            localPathStorage:
                              description: Volumes on the nodes' own disks.
                              type: object
                              properties: {}
                              additionalProperties: false
                            sysbox:
                              description: The Sysbox container runtime.
                              type: object
                              properties: {}
                              additionalProperties: false
                            nodeLocalDns:
                              description: A DNS cache on each node.
                              type: object
                              properties: {}
                              additionalProperties: false
                            kata:
                              description: The Kata Containers runtime.
                              type: object
                              properties: {}
                              additionalProperties: false
                            awsECR:
                              description: Pulls images from Amazon ECR.
                              type: object
                              properties: { roleArn: { type: string, minLength: 1 } }
                              additionalProperties: false
                            awsEFS:
                              description: Volumes on Amazon EFS.
                              type: object
                              properties: { roleArn: { type: string, minLength: 1 } }
                              additionalProperties: false
                            awsELB:
                              description: AWS load balancers for services and ingresses.
                              type: object
                              properties: { roleArn: { type: string, minLength: 1 } }
                              additionalProperties: false
                            azureWorkloadIdentity:
                              description: Lets pods act as Azure identities.
                              type: object
                              properties: { tenantId: { type: string, minLength: 1 } }
                              additionalProperties: false
                            azureACR:
                              description: Pulls images from Azure Container Registry.
                              type: object
                              properties: { clientId: { type: string, minLength: 1 } }
                              required: [ clientId ]
                              additionalProperties: false
                            nvidia:
                              description: Support for NVIDIA GPUs.
                              type: object
                              properties: { taintGPUNodes: { type: boolean } }
                              additionalProperties: false
                            kubevirt:
                              description: Virtual machines, with KubeVirt.
                              type: object
                              properties: { scratchSpaceStorageClass: { type: string, minLength: 1 } }
                              additionalProperties: false
                            metrics:
                              description: Sends the cluster's metrics to Control Plane.
                              type: object
                              properties:
                                kubeState: { type: boolean }
                                coreDns: { type: boolean }
                                kubelet: { type: boolean }
                                apiserver: { type: boolean }
                                nodeExporter: { type: boolean }
                                cadvisor: { type: boolean }
                                scrapeAnnotated:
                                  type: object
                                  properties:
                                    includeNamespaces: { type: string, minLength: 1 }
                                    excludeNamespaces: { type: string, minLength: 1 }
                                    intervalSeconds: { type: integer, minimum: 30, maximum: 9007199254740991 }
                                    retainLabels: { type: string, minLength: 1 }
                                  additionalProperties: false
                              additionalProperties: false
                            logs:
                              description: Sends the cluster's logs to Control Plane.
                              type: object
                              properties:
                                includeNamespaces: { type: string, minLength: 1 }
                                excludeNamespaces: { type: string, minLength: 1 }
                                auditEnabled: { type: boolean }
                                docker: { type: boolean }
                                kubelet: { type: boolean }
                                kernel: { type: boolean }
                                events: { type: boolean }
                              additionalProperties: false
                            registryMirror:
                              description: Mirrors to pull images from.
                              type: object
                              properties:
                                mirrors:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      registry: { type: string, minLength: 1 }
                                      mirrors: { maxItems: 1, type: array, items: { type: string, minLength: 1 } }
                                    required: [ registry ]
                                    additionalProperties: false
                              additionalProperties: false
                            byok:
                              description: Makes the cluster serve a location, so that GVCs can run workloads on it.
                              type: object
                              properties:
                                location:
                                  type: string
                                  description: "The location to serve: a name or a link. Changing it replaces the cluster."
                                ignoreUpdates: { type: boolean }
                                config:
                                  description: The sizes and settings of Control Plane's own components. Without it, they stay as they are.
                                  type: object
                                  properties:
                                    actuator:
                                      type: object
                                      properties:
                                        minCpu: { type: string, minLength: 1 }
                                        minMemory: { type: string, minLength: 1 }
                                        maxCpu: { type: string, minLength: 1 }
                                        maxMemory: { type: string, minLength: 1 }
                                        logLevel: { type: string, enum: [ trace, info, error ] }
                                        env: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      additionalProperties: false
                                    maintainer:
                                      type: object
                                      properties: { env: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } } }
                                      additionalProperties: false
                                    middlebox:
                                      type: object
                                      properties:
                                        enabled: { type: boolean }
                                        bandwidthAlertMbps: { type: number }
                                        ip: { type: string, minLength: 1 }
                                        port: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                        ingressReplicas: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                      additionalProperties: false
                                    juicefs: { type: object, properties: { enabled: { type: boolean } }, additionalProperties: false }
                                    common:
                                      type: object
                                      properties:
                                        deploymentReplicas: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                        pdb:
                                          type: object
                                          properties: { maxUnavailable: { type: integer, minimum: 0, maximum: 9007199254740991 } }
                                          additionalProperties: false
                                      additionalProperties: false
                                    byok:
                                      type: object
                                      properties: { noDefaultStorageClasses: { type: boolean } }
                                      additionalProperties: false
                                    longhorn:
                                      type: object
                                      properties:
                                        numberOfReplicas: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                        replicas: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                        isDefault: { type: boolean }
                                      additionalProperties: false
                                    ingress:
                                      type: object
                                      properties:
                                        cpu: { type: string, minLength: 1 }
                                        memory: { type: string, minLength: 1 }
                                        targetPercent: { type: number }
                                      additionalProperties: false
                                    istio:
                                      type: object
                                      properties:
                                        istiod:
                                          type: object
                                          properties:
                                            minCpu: { type: string, minLength: 1 }
                                            minMemory: { type: string, minLength: 1 }
                                            maxCpu: { type: string, minLength: 1 }
                                            maxMemory: { type: string, minLength: 1 }
                                            replicas: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                            pdb: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                          additionalProperties: false
                                        ingressgateway:
                                          type: object
                                          properties:
                                            maxCpu: { type: string, minLength: 1 }
                                            maxMemory: { type: string, minLength: 1 }
                                            replicas: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                          additionalProperties: false
                                        sidecar:
                                          type: object
                                          properties: { minCpu: { type: string, minLength: 1 }, minMemory: { type: string, minLength: 1 } }
                                          additionalProperties: false
                                      additionalProperties: false
                                    logSplitter:
                                      type: object
                                      properties:
                                        minCpu: { type: string, minLength: 1 }
                                        minMemory: { type: string, minLength: 1 }
                                        maxCpu: { type: string, minLength: 1 }
                                        maxMemory: { type: string, minLength: 1 }
                                        memBufferSize: { type: string, minLength: 1 }
                                        perPodRate: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                      additionalProperties: false
                                    monitoring:
                                      type: object
                                      properties:
                                        minMemory: { type: string, minLength: 1 }
                                        maxMemory: { type: string, minLength: 1 }
                                        kubeStateMetrics:
                                          type: object
                                          properties: { minMemory: { type: string, minLength: 1 } }
                                          additionalProperties: false
                                        prometheus:
                                          type: object
                                          properties:
                                            main:
                                              type: object
                                              properties: { storage: { type: string, minLength: 1 } }
                                              additionalProperties: false
                                          additionalProperties: false
                                        externalLabels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                        remoteWrite:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              url:
                                                anyOf:
                                                  - { type: string, minLength: 1 }
                                                  - type: object
                                                    properties:
                                                      secretRef:
                                                        type: string
                                                        pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                                        description: "The name of a secret that was stored with: slipway secret set NAME"
                                                    required: [ secretRef ]
                                                    additionalProperties: false
                                              name: { type: string, minLength: 1 }
                                              remote_timeout: { type: string, minLength: 1 }
                                              send_exemplars: { type: boolean }
                                              send_native_histograms: { type: boolean }
                                              follow_redirects: { type: boolean }
                                              enable_http2: { type: boolean }
                                              proxy_url:
                                                anyOf:
                                                  - { type: string, minLength: 1 }
                                                  - type: object
                                                    properties:
                                                      secretRef:
                                                        type: string
                                                        pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                                        description: "The name of a secret that was stored with: slipway secret set NAME"
                                                    required: [ secretRef ]
                                                    additionalProperties: false
                                              no_proxy: { type: string, minLength: 1 }
                                              proxy_from_environment: { type: boolean }
                                              proxy_connect_header:
                                                type: object
                                                propertyNames: { type: string }
                                                additionalProperties: &additionalProperties
                                                  type: array
                                                  items:
                                                    anyOf:
                                                      - { type: string, minLength: 1 }
                                                      - type: object
                                                        properties:
                                                          secretRef:
                                                            type: string
                                                            pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                                            description: "The name of a secret that was stored with: slipway secret set NAME"
                                                        required: [ secretRef ]
                                                        additionalProperties: false
                                              basic_auth:
                                                type: object
                                                properties:
                                                  username: { type: string, minLength: 1 }
                                                  username_file: { type: string, minLength: 1 }
                                                  password:
                                                    anyOf:
                                                      - { type: string, minLength: 1 }
                                                      - type: object
                                                        properties:
                                                          secretRef:
                                                            type: string
                                                            pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                                            description: "The name of a secret that was stored with: slipway secret set NAME"
                                                        required: [ secretRef ]
                                                        additionalProperties: false
                                                  password_file: { type: string, minLength: 1 }
                                                additionalProperties: false
                                              authorization:
                                                type: object
                                                properties:
                                                  type: { type: string, minLength: 1 }
                                                  credentials:
                                                    anyOf:
                                                      - { type: string, minLength: 1 }
                                                      - type: object
                                                        properties:
                                                          secretRef:
                                                            type: string
                                                            pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                                            description: "The name of a secret that was stored with: slipway secret set NAME"
                                                        required: [ secretRef ]
                                                        additionalProperties: false
                                                  credentials_file: { type: string, minLength: 1 }
                                                additionalProperties: false
                                              headers:
                                                type: object
                                                propertyNames: { type: string }
                                                additionalProperties:
                                                  anyOf:
                                                    - { type: string, minLength: 1 }
                                                    - type: object
                                                      properties:
                                                        secretRef:
                                                          type: string
                                                          pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                                          description: "The name of a secret that was stored with: slipway secret set NAME"
                                                      required: [ secretRef ]
                                                      additionalProperties: false
                                              http_headers:
                                                type: object
                                                propertyNames: { type: string }
                                                additionalProperties:
                                                  type: object
                                                  properties:
                                                    values: *additionalProperties
                                                    secrets: *additionalProperties
                                                    files: { type: array, items: { type: string, minLength: 1 } }
                                                  additionalProperties: false
                                              oauth2: &oauth2
                                                anyOf:
                                                  - type: object
                                                    properties:
                                                      insecure_skip_verify: { type: boolean }
                                                      proxy_from_environment: { type: boolean }
                                                      use_fips_sts_endpoint: { type: boolean }
                                                    additionalProperties: false
                                                  - type: object
                                                    propertyNames: { type: string }
                                                    additionalProperties:
                                                      anyOf:
                                                        - type: object
                                                          properties:
                                                            insecure_skip_verify: { type: boolean }
                                                            proxy_from_environment: { type: boolean }
                                                            use_fips_sts_endpoint: { type: boolean }
                                                          additionalProperties: false
                                                        - { type: boolean }
                                                        - anyOf:
                                                            - { type: string, minLength: 1 }
                                                            - type: object
                                                              properties:
                                                                secretRef:
                                                                  type: string
                                                                  pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                                                  description: "The name of a secret that was stored with: slipway secret set NAME"
                                                              required: [ secretRef ]
                                                              additionalProperties: false
                                                        - *additionalProperties
                                                        - type: object
                                                          propertyNames: { type: string }
                                                          additionalProperties:
                                                            anyOf:
                                                              - { type: boolean }
                                                              - anyOf:
                                                                  - { type: string, minLength: 1 }
                                                                  - type: object
                                                                    properties:
                                                                      secretRef:
                                                                        type: string
                                                                        pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                                                        description: "The name of a secret that was stored with: slipway secret set NAME"
                                                                    required: [ secretRef ]
                                                                    additionalProperties: false
                                                              - *additionalProperties
                                              sigv4: *oauth2
                                              azuread: *oauth2
                                              google_iam: *oauth2
                                              tls_config: *oauth2
                                              queue_config: { type: object, propertyNames: { type: string }, additionalProperties: {} }
                                              write_relabel_configs:
                                                type: array
                                                items: { type: object, propertyNames: { type: string }, additionalProperties: {} }
                                            additionalProperties: false
                                      additionalProperties: false
                                    redis:
                                      type: object
                                      properties:
                                        minCpu: { type: string, minLength: 1 }
                                        minMemory: { type: string, minLength: 1 }
                                        maxCpu: { type: string, minLength: 1 }
                                        maxMemory: { type: string, minLength: 1 }
                                        storage: { type: string, minLength: 1 }
                                      additionalProperties: false
                                    redisHa:
                                      type: object
                                      properties:
                                        minCpu: { type: string, minLength: 1 }
                                        minMemory: { type: string, minLength: 1 }
                                        maxCpu: { type: string, minLength: 1 }
                                        maxMemory: { type: string, minLength: 1 }
                                        storage: { type: number }
                                      additionalProperties: false
                                    redisSentinel:
                                      type: object
                                      properties:
                                        minCpu: { type: string, minLength: 1 }
                                        minMemory: { type: string, minLength: 1 }
                                        maxCpu: { type: string, minLength: 1 }
                                        maxMemory: { type: string, minLength: 1 }
                                        storage: { type: number }
                                      additionalProperties: false
                                    tempoAgent:
                                      type: object
                                      properties: { minCpu: { type: string, minLength: 1 }, minMemory: { type: string, minLength: 1 } }
                                      additionalProperties: false
                                    internalDns:
                                      type: object
                                      properties:
                                        minCpu: { type: string, minLength: 1 }
                                        minMemory: { type: string, minLength: 1 }
                                        maxCpu: { type: string, minLength: 1 }
                                        maxMemory: { type: string, minLength: 1 }
                                      additionalProperties: false
                                  additionalProperties: false
                              required: [ location ]
                              additionalProperties: false
                          additionalProperties: false
                      required: [ version, provider ]
                      additionalProperties: false
                      description: How it should be.
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1, description: The version of Slipway's own form. }
                    kind: { type: string, const: Gvc, description: What the resource is. }
                    metadata: *metadata2
                    policy: *policy
                    dependsOn:
                      description: Resources that must be applied first and deleted last, such as doks/staging.
                      maxItems: 100
                      type: array
                      items: { type: string }
                    spec:
                      type: object
                      properties:
                        credential:
                          description: "The stored key to use. Default: the one named default."
                          type: string
                          pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                        org:
                          description: "The Control Plane org. Default: the credential's own."
                          type: string
                          pattern: ^[a-z][a-z0-9-]{0,61}[a-z0-9]$
                        description: { description: "What it is for, as Control Plane shows it.", type: string, maxLength: 250 }
                        tags:
                          description: Control Plane tags.
                          type: object
                          propertyNames: { type: string, minLength: 1 }
                          additionalProperties: { type: [ string, number, boolean ] }
                        staticPlacement:
                          description: Where the workloads run.
                          type: object
                          properties:
                            locationLinks:
                              description: Locations, as names or links, such as aws-eu-central-1.
                              type: array
                              items: { type: string }
                            locationQuery:
                              description: Chooses locations by their tags or properties.
                              type: object
                              properties:
                                context: { type: object, propertyNames: { type: string }, additionalProperties: {} }
                                fetch: { type: string, enum: [ items, links ] }
                                spec:
                                  type: object
                                  properties:
                                    match: { type: string, enum: [ all, any, none ] }
                                    terms:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          op: { type: string, enum: [ =, "!=", <, <=, ">", ">=", "~", =~, contains, exists, "!exists" ] }
                                          tag: { type: string, minLength: 1 }
                                          property: { type: string, minLength: 1 }
                                          rel: { type: string, minLength: 1 }
                                          value: { type: [ string, number, boolean ] }
                                        additionalProperties: false
                                    sort:
                                      type: object
                                      properties: { by: { type: string, minLength: 1 }, order: { type: string, enum: [ asc, desc ] } }
                                      required: [ by ]
                                      additionalProperties: false
                                  additionalProperties: false
                              required: [ spec ]
                              additionalProperties: false
                            locationOptions:
                              description: How traffic is routed to each location.
                              type: array
                              items:
                                type: object
                                properties:
                                  locationLink: { type: string }
                                  routingTier: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                  latencyOffsetMs: { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }
                                  latencyToleranceMs: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                required: [ locationLink ]
                                additionalProperties: false
                          additionalProperties: false
                        pullSecretLinks:
                          description: The secrets with which images are pulled from private registries, as names or links.
                          type: array
                          items: { type: string }
                        env:
                          description: Variables that the workloads can inherit.
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                pattern: ^(?!CPLN_|K_(SERVICE|CONFIGURATION|REVISION)$)[\w.-]{1,120}$
                                description: The variable's name.
                              value:
                                description: Its value, or cpln://secret/NAME. Nothing is substituted in it.
                                type: string
                                maxLength: 4096
                            required: [ name ]
                            additionalProperties: false
                        loadBalancer:
                          description: The load balancer in front of the workloads.
                          type: object
                          properties:
                            dedicated: { description: Gives the GVC a load balancer of its own in each location., type: boolean }
                            trustedProxies: { type: integer, minimum: 0, maximum: 2 }
                            multiZone: { type: object, properties: { enabled: { type: boolean } }, additionalProperties: false }
                            redirect:
                              type: object
                              properties:
                                class:
                                  type: object
                                  properties: { status5xx: { type: string, minLength: 1 }, status401: { type: string, minLength: 1 } }
                                  additionalProperties: false
                              additionalProperties: false
                            ipSet: { type: string }
                          additionalProperties: false
                        tracing:
                          description: Where traces go.
                          type: object
                          properties:
                            sampling: { type: number, minimum: 0, maximum: 100, description: The percentage of requests to trace. }
                            customTags:
                              type: object
                              propertyNames: { type: string }
                              additionalProperties:
                                type: object
                                properties:
                                  literal:
                                    type: object
                                    properties: { value: { type: string, minLength: 1, maxLength: 50 } }
                                    required: [ value ]
                                    additionalProperties: false
                                required: [ literal ]
                                additionalProperties: false
                            provider:
                              type: object
                              properties:
                                lightstep:
                                  type: object
                                  properties: { endpoint: { type: string, minLength: 1 }, credentials: { type: string } }
                                  required: [ endpoint ]
                                  additionalProperties: false
                                otel:
                                  type: object
                                  properties: { endpoint: { type: string, minLength: 1 } }
                                  required: [ endpoint ]
                                  additionalProperties: false
                                controlplane: { type: object, properties: {}, additionalProperties: false }
                              additionalProperties: false
                              minProperties: 1
                              maxProperties: 1
                          required: [ sampling, provider ]
                          additionalProperties: false
                        sidecar:
                          description: Envoy's own configuration. It is compared exactly, so write it as cpln gvc get shows it.
                          type: object
                          properties:
                            envoy:
                              type: object
                              properties:
                                accessLog:
                                  type: array
                                  items: { type: object, propertyNames: { type: string }, additionalProperties: {} }
                                clusters:
                                  type: array
                                  items: { type: object, propertyNames: { type: string }, additionalProperties: {} }
                                http:
                                  type: array
                                  items: { type: object, propertyNames: { type: string }, additionalProperties: {} }
                                network:
                                  type: array
                                  items: { type: object, propertyNames: { type: string }, additionalProperties: {} }
                                excludedExternalAuth:
                                  type: array
                                  items: { type: object, propertyNames: { type: string }, additionalProperties: {} }
                                excludedRateLimit:
                                  type: array
                                  items: { type: object, propertyNames: { type: string }, additionalProperties: {} }
                                volumes:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      uri: { type: string, minLength: 1 }
                                      path: { type: string, minLength: 1 }
                                      recoveryPolicy: { type: string, enum: [ retain, recycle ] }
                                    required: [ uri, path ]
                                    additionalProperties: false
                              additionalProperties: false
                          additionalProperties: false
                        endpointNamingFormat:
                          description: How the workloads' host names are formed. Without it, that stays as it is.
                          type: string
                          enum: [ org, legacy, default ]
                        domain:
                          description: Deprecated by Control Plane, in favour of its domain kind.
                          type: string
                          minLength: 1
                        keda:
                          description: Scaling workloads with KEDA.
                          type: object
                          properties:
                            enabled: { type: boolean }
                            identityLink: { type: string }
                            secrets: { type: array, items: { type: string } }
                          additionalProperties: false
                        aliasWorkloadLink:
                          description: The workload that the GVC's alias leads to. It is set once that workload exists.
                          type: string
                      additionalProperties: false
                      description: How it should be.
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1, description: The version of Slipway's own form. }
                    kind: { type: string, const: ControlPlaneLocation, description: What the resource is. }
                    metadata: *metadata2
                    policy: *policy
                    dependsOn:
                      description: Resources that must be applied first and deleted last, such as doks/staging.
                      maxItems: 100
                      type: array
                      items: { type: string }
                    spec:
                      type: object
                      properties:
                        credential:
                          description: "The stored key to use. Default: the one named default."
                          type: string
                          pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                        org:
                          description: "The Control Plane org. Default: the credential's own."
                          type: string
                          pattern: ^[a-z][a-z0-9-]{0,61}[a-z0-9]$
                        description: { description: "What it is for, as Control Plane shows it.", type: string, maxLength: 250 }
                        tags:
                          description: Control Plane tags.
                          type: object
                          propertyNames: { type: string, minLength: 1 }
                          additionalProperties: { type: [ string, number, boolean ] }
                        provider:
                          default: byok
                          description: byok, unless you adopt one of Control Plane's built-in locations.
                          type: string
                          minLength: 1
                        enabled: { description: "Whether workloads may run there. Default: true.", type: boolean }
                      additionalProperties: false
                      description: How it should be.
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1, description: The version of Slipway's own form. }
                    kind: { type: string, const: ControlPlaneSecret, description: What the resource is. }
                    metadata: *metadata2
                    policy: *policy
                    dependsOn:
                      description: Resources that must be applied first and deleted last, such as doks/staging.
                      maxItems: 100
                      type: array
                      items: { type: string }
                    spec:
                      type: object
                      properties:
                        credential:
                          description: "The stored key to use. Default: the one named default."
                          type: string
                          pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                        org:
                          description: "The Control Plane org. Default: the credential's own."
                          type: string
                          pattern: ^[a-z][a-z0-9-]{0,61}[a-z0-9]$
                        description: { description: "What it is for, as Control Plane shows it.", type: string, maxLength: 250 }
                        tags:
                          description: Control Plane tags.
                          type: object
                          propertyNames: { type: string, minLength: 1 }
                          additionalProperties: { type: [ string, number, boolean ] }
                        type:
                          type: string
                          enum:
                            - opaque
                            - dictionary
                            - docker
                            - ecr
                            - gcp
                            - aws
                            - azure-sdk
                            - azure-connector
                            - keypair
                            - tls
                            - userpass
                            - nats-account
                          description: What it holds, which decides the fields of data. Changing it replaces the secret.
                        data:
                          description: "The content. Each value may be { secretRef: NAME }. Without it, what exists is left as it is."
                          anyOf:
                            - { type: string }
                            - type: object
                              propertyNames: { type: string }
                              additionalProperties:
                                anyOf:
                                  - anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties:
                                          secretRef:
                                            type: string
                                            pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                            description: "The name of a secret that was stored with: slipway secret set NAME"
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  - { type: array, items: { type: string, minLength: 1 } }
                      required: [ type ]
                      additionalProperties: false
                      description: How it should be.
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1, description: The version of Slipway's own form. }
                    kind: { type: string, const: AddOn, description: What the resource is. }
                    metadata: *metadata1
                    policy: *policy
                    dependsOn:
                      description: Resources that must be applied first and deleted last, such as doks/staging.
                      maxItems: 100
                      type: array
                      items: { type: string }
                    spec:
                      type: object
                      properties:
                        cluster:
                          type: string
                          description: The cluster that it runs in, such as doks/staging. It cannot change.
                        namespace:
                          default: default
                          description: For the chart, and for objects that name none. It is made if it is missing.
                          type: string
                          pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                        chart:
                          description: A Helm chart, which the CLI renders with your own helm.
                          type: object
                          properties:
                            name: { description: The chart's name in its repository., type: string, pattern: "^\\w[\\w.-]*$" }
                            repository:
                              description: A chart repository's URL, or an OCI registry's, without the chart's name.
                              type: string
                              pattern: ^(https?|oci):\/\/[^\s@]+$
                            version:
                              description: The chart's exact version.
                              type: string
                              pattern: ^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$
                            path: { description: "A chart's folder or archive, relative to this file.", type: string, minLength: 1 }
                            release:
                              description: The release's name in the templates. The default is the add-on's.
                              type: string
                              pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                            valuesFiles:
                              description: Files of values, relative to this file. The last wins.
                              type: array
                              items: { type: string, minLength: 1 }
                            values:
                              description: Values, which win over the files'. Any may be a secretRef or an outputRef.
                              type: object
                              propertyNames: { type: string }
                              additionalProperties: {}
                            apiVersions:
                              description: What the templates find in .Capabilities.APIVersions, besides Kubernetes' own.
                              type: array
                              items: { type: string, pattern: "^\\w[\\w./-]*$" }
                          additionalProperties: false
                        manifests:
                          description: Kubernetes objects, or files and folders of them, relative to this file.
                          maxItems: 1000
                          type: array
                          items:
                            anyOf:
                              - &item
                                type: object
                                properties:
                                  apiVersion: { type: string, description: "As in Kubernetes, such as apps/v1." }
                                  kind: { type: string, description: "As in Kubernetes, such as Deployment." }
                                  metadata:
                                    type: object
                                    properties:
                                      name: { type: string, description: The object's name. }
                                      namespace:
                                        description: The default is the add-on's.
                                        anyOf: [ { anyOf: [ { type: string }, { type: string, const: "" } ] }, { type: "null" } ]
                                    required: [ name ]
                                    additionalProperties: {}
                                    description: As in Kubernetes.
                                required: [ apiVersion, kind, metadata ]
                                additionalProperties: {}
                              - { type: string, minLength: 1 }
                              - type: object
                                properties:
                                  source:
                                    type: string
                                    maxLength: 1000
                                    description: The file or the chart that the objects are from. The CLI writes this form.
                                  objects:
                                    description: Those of a file's objects that hold references.
                                    type: array
                                    items: *item
                                  upload:
                                    description: The digest of the other objects, which the service holds.
                                    type: string
                                    pattern: ^[0-9a-f]{64}$
                                  chart:
                                    description: Set if the objects are a rendered chart.
                                    type: object
                                    properties:
                                      inputs:
                                        type: string
                                        pattern: ^[0-9a-f]{64}$
                                        description: A digest of all that it was rendered from.
                                      refs:
                                        type: array
                                        items:
                                          anyOf:
                                            - type: object
                                              properties:
                                                secretRef:
                                                  type: string
                                                  pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                                  description: "The name of a secret that was stored with: slipway secret set NAME"
                                              required: [ secretRef ]
                                              additionalProperties: false
                                            - type: object
                                              properties:
                                                outputRef: { type: string, description: "A resource and one of its outputs, such as doks/staging.endpoint." }
                                              required: [ outputRef ]
                                              additionalProperties: false
                                        description: What the placeholders in the objects stand for.
                                    required: [ inputs, refs ]
                                    additionalProperties: false
                                required: [ source ]
                                additionalProperties: false
                        timeout:
                          default: 10m
                          description: How long to wait for the workloads, and for each hook.
                          type: string
                          pattern: ^(\d{1,6}[dhms]){1,4}$
                      required: [ cluster ]
                      additionalProperties: false
                      description: How it should be.
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1, description: The version of Slipway's own form. }
                    kind: { type: string, const: Settings, description: What the resource is. }
                    metadata:
                      type: object
                      properties:
                        name:
                          type: string
                          description: Its name, unique within its kind. Another name is another resource.
                        labels:
                          default: {}
                          description: Your own labels, by which commands and rollouts select resources. They stay in Slipway.
                          type: object
                          propertyNames: { type: string, pattern: "^\\w[\\w./-]{0,62}$" }
                          additionalProperties: { type: string, pattern: "^[\\w./-]{0,63}$" }
                      required: [ name ]
                      additionalProperties: false
                      description: The resource's name and labels.
                    policy: *policy
                    dependsOn:
                      description: Resources that must be applied first and deleted last, such as doks/staging.
                      maxItems: 100
                      type: array
                      items: { type: string }
                    spec:
                      type: object
                      properties:
                        notify:
                          description: Who is told of what.
                          maxItems: 100
                          type: array
                          items:
                            type: object
                            properties:
                              to: { type: string, enum: [ webhook, slack, pagerduty ], description: The type of receiver. }
                              url:
                                description: Where to send messages. For pagerduty, the default is its Events API.
                                anyOf:
                                  - { type: string, minLength: 1 }
                                  - type: object
                                    properties:
                                      secretRef:
                                        type: string
                                        pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                        description: "The name of a secret that was stored with: slipway secret set NAME"
                                    required: [ secretRef ]
                                    additionalProperties: false
                              routingKey:
                                description: "For pagerduty: the integration key."
                                anyOf:
                                  - { type: string, minLength: 1 }
                                  - type: object
                                    properties:
                                      secretRef:
                                        type: string
                                        pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                        description: "The name of a secret that was stored with: slipway secret set NAME"
                                    required: [ secretRef ]
                                    additionalProperties: false
                              signingKey:
                                description: "For a webhook: a shared whsec_ key. Without one, the service signs with its own Ed25519 key."
                                anyOf:
                                  - { type: string, minLength: 1 }
                                  - type: object
                                    properties:
                                      secretRef:
                                        type: string
                                        pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                        description: "The name of a secret that was stored with: slipway secret set NAME"
                                    required: [ secretRef ]
                                    additionalProperties: false
                              where: { description: "A label selector. Without one, every resource.", type: string, maxLength: 1000 }
                              events:
                                description: Only these events. The default is all.
                                minItems: 1
                                type: array
                                items:
                                  type: string
                                  enum:
                                    - Failed
                                    - Degraded
                                    - Drifted
                                    - AwaitingApproval
                                    - Expiring
                                    - Halted
                                    - AwaitingPromotion
                                    - BreakGlass
                                    - WindowOverridden
                                    - Healing
                            required: [ to ]
                            additionalProperties: false
                        windows:
                          description: When disruptive and destructive changes may begin.
                          maxItems: 100
                          type: array
                          items:
                            type: object
                            properties:
                              where: { description: "A label selector. Without one, every resource.", type: string, maxLength: 1000 }
                              opens:
                                type: string
                                maxLength: 200
                                description: A cron expression of five fields, or maintenancePolicy for a DOKS cluster's own window.
                              for:
                                description: "How long it stays open: 15m to 7d."
                                type: string
                                pattern: ^(\d{1,6}[dhms]){1,4}$
                              timeZone: { description: "The time zone of opens, such as Europe/Berlin. Default: UTC.", type: string }
                            required: [ opens ]
                            additionalProperties: false
                        rules:
                          description: What a change has to satisfy.
                          maxItems: 100
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                                description: Its name, which a plan shows when it is broken.
                              kind: { description: "Only resources of this kind, such as doks.", type: string }
                              where: { description: "A label selector. Without one, every resource.", type: string, maxLength: 1000 }
                              require: { type: string, maxLength: 2000, description: A CEL expression that has to be true. }
                              message: { type: string, minLength: 1, maxLength: 500, description: What to tell whoever breaks it. }
                            required: [ name, require, message ]
                            additionalProperties: false
                        approvals:
                          description: Which changes need more approval than a destructive one has anyway.
                          maxItems: 100
                          type: array
                          items:
                            type: object
                            properties:
                              where: { description: "A label selector. Without one, every resource.", type: string, maxLength: 1000 }
                              from:
                                default: destructive
                                description: The lowest risk at which an action needs this approval.
                                type: string
                                enum: [ disruptive, destructive ]
                              secondPerson:
                                default: false
                                description: Whether the approver has to be someone other than the submitter.
                                type: boolean
                            additionalProperties: false
                        personalRoles:
                          description: Roles whose trust policy holds the session's name to the IAM user's.
                          maxItems: 100
                          type: array
                          items: { type: string, pattern: "^arn:aws[\\w-]*:iam::\\d{12}:role\\/([!-~]+\\/)?[\\w+=,.@-]{1,64}$" }
                        pipelineRoles:
                          description: Roles that no person can assume. Any one person may approve what they submit.
                          maxItems: 100
                          type: array
                          items: { type: string, pattern: "^arn:aws[\\w-]*:iam::\\d{12}:role\\/([!-~]+\\/)?[\\w+=,.@-]{1,64}$" }
                        teams:
                          description: Who may touch what.
                          maxItems: 100
                          type: array
                          items:
                            type: object
                            properties:
                              name: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$", description: The team's name. }
                              roles:
                                minItems: 1
                                maxItems: 100
                                type: array
                                items:
                                  type: string
                                  pattern: ^arn:([\w-]+):iam::(\d{12}):role\/(?:[^\s*]+\/)?([\w+=,.@-]{1,64}|AWSReservedSSO_[\w+=,.@-]+_\*)$
                                description: The ARNs of its IAM roles.
                              grants:
                                maxItems: 100
                                type: array
                                items:
                                  type: object
                                  properties:
                                    may:
                                      minItems: 1
                                      type: array
                                      items: { type: string, enum: [ view, plan, operate, approve, enter:view, enter:edit, enter:admin ] }
                                      description: What the team may do. Each right includes view.
                                    where: { description: "A label selector. Without one, every resource.", type: string, maxLength: 1000 }
                                    namespaces:
                                      description: Limits the rights to enter to these namespaces.
                                      minItems: 1
                                      maxItems: 100
                                      type: array
                                      items: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
                                  required: [ may ]
                                  additionalProperties: false
                                description: What it may do, and to which resources.
                              credentials:
                                description: The credentials that its specs may use, such as digitalocean/default.
                                maxItems: 100
                                type: array
                                items: { type: string, pattern: "^[a-z]+\\/[a-z0-9-]{1,63}$" }
                              secrets:
                                description: The stored secrets that its specs may name.
                                maxItems: 100
                                type: array
                                items: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
                            required: [ name, roles, grants ]
                            additionalProperties: false
                      additionalProperties: false
                      description: How it should be.
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
      responses: &responses
        "202": &202
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties: &properties3
                  id: { type: string }
                  type: { type: string, enum: [ apply, delete, orphan, check, backup, scale ] }
                  preview: { type: boolean }
                  resource: &resource
                    type: object
                    properties:
                      kind:
                        type: string
                        enum:
                          - DigitalOceanCluster
                          - K0sCluster
                          - Mk8sCluster
                          - Gvc
                          - ControlPlaneLocation
                          - ControlPlaneSecret
                          - AddOn
                          - Settings
                      name: { type: string }
                      uid: { type: string }
                      generation: { type: number }
                    required: [ kind, name, uid, generation ]
                  state:
                    type: string
                    enum:
                      - Queued
                      - Running
                      - Paused
                      - Superseded
                      - Succeeded
                      - Failed
                      - AwaitingApproval
                      - AwaitingWindow
                      - Cancelled
                  message: { type: string }
                  requestedBy: { type: string }
                  reason:
                    type: object
                    properties: { message: { type: string }, commit: { type: string }, isDirty: { type: boolean } }
                  approvedBy: { type: string }
                  skipsWindow: { type: boolean }
                  isRepair: { type: boolean }
                  phase:
                    type: string
                    enum:
                      - Pending
                      - Applying
                      - Ready
                      - Degraded
                      - Drifted
                      - AwaitingApproval
                      - AwaitingWindow
                      - Failed
                      - Deleting
                  createdAt: { type: string }
                  finishedAt: { type: string }
                  failure: *failure
                  plan:
                    type: object
                    properties:
                      stages:
                        type: array
                        items:
                          type: object
                          properties:
                            actions: *awaiting
                          required: [ actions ]
                      warnings: { type: array, items: { type: string } }
                      monthlyCost:
                        type: object
                        properties:
                          before:
                            type: object
                            properties: { least: { type: number }, most: { type: number } }
                            required: [ least, most ]
                          after:
                            type: object
                            properties: { least: { type: number }, most: { type: number } }
                            required: [ least, most ]
                          currency: { type: string }
                        required: [ before, after ]
                      windowOpensAt: { type: string }
                    required: [ stages, warnings ]
                  upToDate: { type: boolean }
                  leftTo: { type: string }
                  conditions: *conditions
                  fingerprint: { type: string }
                  steps:
                    type: array
                    items:
                      type: object
                      properties:
                        key: { type: string }
                        summary: { type: string }
                        host: { type: string }
                        state: { type: string, enum: [ pending, running, done, failed ] }
                        note: { type: string }
                        startedAt: { type: string }
                        finishedAt: { type: string }
                      required: [ key, summary, state ]
                  links:
                    type: object
                    properties: { execution: { type: string }, logs: { type: string } }
                    required: [ execution, logs ]
                required: [ id, type, preview, resource, state, message, requestedBy, createdAt, steps ]
        default: *default
    delete:
      operationId: deleteResource
      summary: Ask for a resource's deletion, which then needs approval. Honours If-Match.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: dryRun
          in: query
          description: "`true` makes a preview, which changes nothing."
          schema: { type: string, enum: [ "true", "false" ] }
        - name: orphan
          in: query
          description: "`true` forgets the resource, and only takes the ownership mark off it."
          schema: { type: string, enum: [ "true", "false" ] }
        - name: now
          in: query
          description: "`true` does not wait for a window. It needs a reason, and is recorded."
          schema: { type: string, enum: [ "true", "false" ] }
        - name: overrideRollout
          in: query
          description: The rollouts to go ahead of, with commas between.
          schema: { type: string }
        - name: with
          in: query
          description: Resources that use it and are about to be deleted too, or to stop, with commas between. It waits for them. `body` says that they are in the body, as a JSON list.
          schema: { type: string }
        - name: set
          in: query
          description: "Prunes it from this set: refuses unless it is a member, and waits for the set's open changes to succeed."
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: fingerprint
          in: query
          description: A preview's. The change then does what that showed, or fails.
          schema: { type: string, pattern: "^[0-9a-f]{64}\\.[0-9a-f]{64}$" }
      requestBody:
        required: false
        content:
          application/json:
            schema: { $schema: https://json-schema.org/draft/2020-12/schema, type: array, items: { type: string } }
      responses: *responses
  /v1/resources/{kind}/{name}/operations:
    get:
      operationId: listOperations
      summary: List a resource's operations, newest first.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: cursor
          in: query
          description: The `next` of the previous page.
          schema: { type: string }
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items: &items1
                      type: object
                      properties:
                        id: { type: string }
                        type: { type: string, enum: [ apply, delete, orphan, check, backup, scale ] }
                        preview: { type: boolean }
                        resource: *resource
                        state:
                          type: string
                          enum:
                            - Queued
                            - Running
                            - Paused
                            - Superseded
                            - Succeeded
                            - Failed
                            - AwaitingApproval
                            - AwaitingWindow
                            - Cancelled
                        message: { type: string }
                        requestedBy: { type: string }
                        reason:
                          type: object
                          properties: { message: { type: string }, commit: { type: string }, isDirty: { type: boolean } }
                        approvedBy: { type: string }
                        skipsWindow: { type: boolean }
                        isRepair: { type: boolean }
                        phase:
                          type: string
                          enum:
                            - Pending
                            - Applying
                            - Ready
                            - Degraded
                            - Drifted
                            - AwaitingApproval
                            - AwaitingWindow
                            - Failed
                            - Deleting
                        createdAt: { type: string }
                        finishedAt: { type: string }
                        failure: *failure
                      required: [ id, type, preview, resource, state, message, requestedBy, createdAt ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/history:
    get:
      operationId: listHistory
      summary: List the whole fleet's operations and access, newest first. A page may be empty, and still have a next.
      parameters:
        - &item1
          name: since
          in: query
          description: Only what happened from this time on.
          schema:
            type: string
            format: date-time
            pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|([+-](?:[01]\d|2[0-3]):[0-5]\d)))$
        - name: selector
          in: query
          description: Only resources whose labels matched this at the time.
          schema: { type: string, maxLength: 2000 }
        - name: onlyAccess
          in: query
          description: "`true` leaves operations out."
          schema: { type: string, enum: [ "true", "false" ] }
        - name: cursor
          in: query
          description: The `next` of the previous page.
          schema: { type: string }
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      anyOf:
                        - *items1
                        - &item2
                          type: object
                          properties:
                            id: { type: string }
                            type: { type: string, enum: [ credential, break-glass, revocation ] }
                            resource:
                              type: object
                              properties:
                                kind:
                                  type: string
                                  enum:
                                    - DigitalOceanCluster
                                    - K0sCluster
                                    - Mk8sCluster
                                    - Gvc
                                    - ControlPlaneLocation
                                    - ControlPlaneSecret
                                    - AddOn
                                    - Settings
                                name: { type: string }
                              required: [ kind, name ]
                            requestedBy: { type: string }
                            createdAt: { type: string }
                            message: { type: string }
                            person: { type: string }
                            role: { type: string, enum: [ view, edit, admin ] }
                            namespace: { type: string }
                            via: { type: string, enum: [ token, vendor, break-glass ] }
                            username: { type: string }
                            backup: { type: string }
                          required: [ id, type, resource, requestedBy, createdAt, message, person, role, via ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/resources/{kind}/{name}/access:
    get:
      operationId: listAccessHistory
      summary: List the credentials that a cluster's users have got, and their revocations, newest first.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - *item1
        - name: cursor
          in: query
          description: The `next` of the previous page.
          schema: { type: string }
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items: *item2
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/operations/{id}:
    get:
      operationId: getOperation
      summary: Read an operation, with its plan and progress.
      parameters: [ { name: id, in: path, required: true, schema: { type: string, maxLength: 64 } } ]
      responses:
        "200": *202
        default: *default
  /v1/resources/{kind}/{name}/revisions:
    get:
      operationId: listRevisions
      summary: List a resource's revisions, newest first.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        number: { type: number }
                        digest: { type: string }
                        submittedBy: { type: string }
                        submittedAt: { type: string }
                        reason:
                          type: object
                          properties: { message: { type: string }, commit: { type: string }, isDirty: { type: boolean } }
                        approvedBy: { type: string }
                        hasSucceeded: { type: boolean }
                        isApplied: { type: boolean }
                        operation: *items1
                      required: [ number, digest, submittedBy, submittedAt, hasSucceeded, isApplied, operation ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/resources/{kind}/{name}/revisions/{number}:
    get:
      operationId: getRevision
      summary: Read a revision, as a resource that can be submitted again.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - { name: number, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  apiVersion: { type: string }
                  kind: { type: string }
                  metadata:
                    type: object
                    properties: { name: { type: string } }
                    required: [ name ]
                    additionalProperties: {}
                  policy:
                    type: object
                    properties: { protect: { type: boolean } }
                    required: [ protect ]
                    additionalProperties: {}
                  spec: {}
                required: [ apiVersion, kind, metadata, policy, spec ]
                additionalProperties: {}
        default: *default
  /v1/previews/{kind}/{name}:
    post:
      operationId: previewResource
      summary: Preview a resource, without the right to submit it.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: now
          in: query
          description: "`true` does not wait for a window. It needs a reason, and is recorded."
          schema: { type: string, enum: [ "true", "false" ] }
        - name: claim
          in: query
          description: "`adopt` takes on what exists without an ownership mark, and `take-over` what has another's."
          schema: { type: string, enum: [ adopt, take-over ] }
        - name: set
          in: query
          description: Makes it a member of this set. Without one, it stays in the set that it is in.
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: overrideRollout
          in: query
          description: The rollouts to go ahead of, with commas between.
          schema: { type: string }
        - name: with
          in: query
          description: Resources that it needs and that are about to be applied too. A preview does not warn of those.
          schema: { type: string }
      requestBody: *requestBody
      responses: *responses
  /v1/previews/{kind}/{name}/deletion:
    post:
      operationId: previewDeletion
      summary: Preview a resource's deletion, without the right to ask for it.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: now
          in: query
          description: "`true` does not wait for a window. It needs a reason, and is recorded."
          schema: { type: string, enum: [ "true", "false" ] }
        - name: overrideRollout
          in: query
          description: The rollouts to go ahead of, with commas between.
          schema: { type: string }
        - name: with
          in: query
          description: Resources that use it and are about to be deleted too, or to stop, with commas between. It waits for them. `body` says that they are in the body, as a JSON list.
          schema: { type: string }
        - name: set
          in: query
          description: "Prunes it from this set: refuses unless it is a member, and waits for the set's open changes to succeed."
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      requestBody:
        required: false
        content:
          application/json:
            schema: { $schema: https://json-schema.org/draft/2020-12/schema, type: array, items: { type: string } }
      responses: *responses
  /v1/probes/{kind}/{name}:
    post:
      operationId: probeResource
      summary: Preview the stored spec, which fails unless the service can read the resource, and it exists and is healthy.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses: *responses
  /v1/approvals/{kind}/{name}:
    post:
      operationId: approveChange
      summary: Approve destructive actions of one generation.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties:
                uid: { type: string }
                generation: { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }
                actions: { minItems: 1, type: array, items: { type: string } }
              required: [ uid, generation, actions ]
              additionalProperties: false
      responses: *responses
  /v1/checks/{kind}/{name}:
    post:
      operationId: checkResource
      summary: "Do now whatever is due: resume, retry or check for drift."
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses: *responses
  /v1/pauses/{kind}/{name}:
    put:
      operationId: pauseResource
      summary: Stop every write to a resource. Submissions are still accepted, and wait.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties: { for: { type: string, pattern: "^(\\d{1,6}[dhms]){1,4}$" } }
              additionalProperties: false
      responses: &responses1
        "204": { description: Success. }
        default: *default
    delete:
      operationId: resumeResource
      summary: Lift a resource's pause.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses: *responses1
  /v1/pauses/all:
    put:
      operationId: pauseService
      summary: Pause every resource, also those that are yet to be submitted.
      parameters: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties: { for: { type: string, pattern: "^(\\d{1,6}[dhms]){1,4}$" } }
              additionalProperties: false
      responses: *responses1
    delete:
      operationId: resumeService
      summary: Lift the service's pause. A resource's own stays.
      parameters: []
      responses: *responses1
    get:
      operationId: listHeldWork
      summary: List the resources that lifting the service's pause could change. A page may be empty, and have a next.
      parameters:
        - name: cursor
          in: query
          description: The `next` of the previous page.
          schema: { type: string }
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        kind:
                          type: string
                          enum:
                            - DigitalOceanCluster
                            - K0sCluster
                            - Mk8sCluster
                            - Gvc
                            - ControlPlaneLocation
                            - ControlPlaneSecret
                            - AddOn
                            - Settings
                        name: { type: string }
                        operations:
                          type: array
                          items:
                            type: object
                            properties:
                              id: { type: string }
                              type: { type: string, enum: [ apply, delete, orphan, check, backup, scale, restore ] }
                              requestedBy: { type: string }
                              approvedBy: { type: string }
                              isRetry: { type: boolean }
                            required: [ id, type, requestedBy, isRetry ]
                        expiresAt: { type: string }
                        repairsTo: { type: string, enum: [ newest, older ] }
                      required: [ kind, name, operations ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/cancellations/{kind}/{name}:
    post:
      operationId: cancelOperation
      summary: Stop a resource's work between actions, or call off a change that waits.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties: { now: { default: false, type: boolean }, operationId: { type: string, maxLength: 64 } }
              additionalProperties: false
      responses: *responses
  /v1/tasks/scale/{kind}/{name}:
    post:
      operationId: scalePools
      summary: Set the counts of pools now, and hold them against applies and repairs for a while.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties:
                pools:
                  type: object
                  propertyNames: { type: string }
                  additionalProperties: { type: integer, minimum: 0, maximum: 1000 }
                  description: The number of nodes, by the name of the pool.
                hold:
                  type: string
                  pattern: ^(\d{1,6}[dhms]){1,4}$
                  description: How long applies and repairs then leave the pools' counts alone.
                mayShrink:
                  default: false
                  description: Without it, a pool that has more nodes is refused.
                  type: boolean
              required: [ pools, hold ]
              additionalProperties: false
      responses: *responses
  /v1/holds/{kind}/{name}:
    delete:
      operationId: releaseHolds
      summary: End the holds on a cluster's pools. That takes no node away.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: pools
          in: query
          description: Only these pools, with commas between.
          schema: { type: string }
      responses: *responses1
  /v1/sweeps:
    post:
      operationId: requestSweep
      summary: Have the sweep check idle resources now. Each one's checkedAt or operationId then changes.
      parameters: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties: { resources: { minItems: 1, maxItems: 10000, type: array, items: { type: string } } }
              required: [ resources ]
              additionalProperties: false
      responses: *responses1
  /v1/rollouts:
    get:
      operationId: listRollouts
      summary: List rollouts.
      parameters:
        - name: cursor
          in: query
          description: The `next` of the previous page.
          schema: { type: string }
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties: &properties2
                        id: { type: string }
                        state:
                          type: string
                          enum: [ AwaitingApproval, AwaitingPromotion, Running, Paused, Halted, Cancelled, Succeeded ]
                        message: { type: string }
                        waves:
                          type: array
                          items:
                            type: object
                            properties:
                              selector: { type: string }
                              step: { type: string }
                              soak: { type: string }
                              gate: { type: string, const: manual }
                              size: { type: number }
                              promotedBy: { type: string }
                            required: [ selector, soak, size ]
                        wavesDone: { type: number }
                        wavesSubmitted: { type: number }
                        soak: { type: string }
                        soakEndsAt: { type: string }
                        expiresAt: { type: string }
                        requestedBy: { type: string }
                        reason:
                          type: object
                          properties: { message: { type: string }, commit: { type: string }, isDirty: { type: boolean } }
                        approvedBy: { type: string }
                        createdAt: { type: string }
                        finishedAt: { type: string }
                        failure: *failure
                      required: [ id, state, message, waves, wavesDone, wavesSubmitted, soak, requestedBy, createdAt ]
                  next: { type: string }
                required: [ items ]
        default: *default
    post:
      operationId: submitRollout
      summary: Apply what previews have shown, wave by wave.
      parameters: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties:
                waves:
                  anyOf:
                    - minItems: 1
                      maxItems: 20
                      type: array
                      items: { type: string, pattern: "^((100|[1-9]\\d?)%|\\w[\\w./-]{0,62}=[\\w./-]{0,63})$" }
                    - minItems: 1
                      maxItems: 20
                      type: array
                      items:
                        type: object
                        properties:
                          where:
                            description: A label selector. The wave takes what matches and is in no earlier wave. Without it, all the rest.
                            type: string
                            maxLength: 1000
                          steps:
                            description: Cumulative counts or percentages of the wave's changes, such as [1, 25%, 100%]. The rest comes last.
                            minItems: 1
                            maxItems: 20
                            type: array
                            items:
                              anyOf:
                                - { type: integer, minimum: 1, maximum: 9007199254740991 }
                                - { type: string, pattern: "^([1-9]\\d*|(100|[1-9]\\d?)%)$" }
                          soak:
                            description: "How long the wave, and each of its steps, has to stay Ready: up to 7d."
                            type: string
                            pattern: ^(\d{1,6}[dhms]){1,4}$
                          gate: { description: "The wave waits for: slipway rollout promote ID", type: string, const: manual }
                        additionalProperties: false
                soak: { default: 0s, type: string, pattern: "^(\\d{1,6}[dhms]){1,4}$" }
                previews: { minItems: 1, maxItems: 500, type: array, items: { type: string, pattern: "^op-\\w{1,40}$" } }
                exactly: { type: boolean }
                replaces: { maxItems: 500, type: array, items: { type: string, pattern: "^ro-\\w{1,40}$" } }
              required: [ waves, previews ]
              additionalProperties: false
      responses: &responses2
        "202": &2021
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties: *properties2
                required: [ id, state, message, waves, wavesDone, wavesSubmitted, soak, requestedBy, createdAt ]
        default: *default
  /v1/rollouts/{id}:
    get:
      operationId: getRollout
      summary: Get a rollout.
      parameters: [ { name: id, in: path, required: true, schema: { type: string, pattern: "^ro-\\w{1,40}$" } } ]
      responses:
        "200": *2021
        default: *default
  /v1/rollouts/{id}/members:
    get:
      operationId: listRolloutMembers
      summary: List a rollout's members, with their waves and destructive actions.
      parameters: [ { name: id, in: path, required: true, schema: { type: string, pattern: "^ro-\\w{1,40}$" } } ]
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        resource: { type: string }
                        wave: { type: number }
                        intent: { type: string, enum: [ apply, delete, check ] }
                        set: { type: string }
                        isUnproven: { type: boolean }
                        destructive: *awaiting
                      required: [ resource, wave, intent, destructive ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/rollouts/{id}/cancellation:
    post:
      operationId: cancelRollout
      summary: Submit no more of a rollout's members.
      parameters: [ { name: id, in: path, required: true, schema: { type: string, pattern: "^ro-\\w{1,40}$" } } ]
      responses: *responses2
  /v1/rollouts/{id}/resumption:
    post:
      operationId: resumeRollout
      summary: Carry on with a halted or cancelled rollout.
      parameters: [ { name: id, in: path, required: true, schema: { type: string, pattern: "^ro-\\w{1,40}$" } } ]
      responses: *responses2
  /v1/rollout-approvals/{id}:
    post:
      operationId: approveRollout
      summary: Approve the destructive actions of a rollout's members.
      parameters: [ { name: id, in: path, required: true, schema: { type: string, pattern: "^ro-\\w{1,40}$" } } ]
      responses: *responses2
  /v1/rollout-promotions/{id}:
    post:
      operationId: promoteRollout
      summary: Open the gate at which a rollout waits.
      parameters: [ { name: id, in: path, required: true, schema: { type: string, pattern: "^ro-\\w{1,40}$" } } ]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties: { wave: { type: integer, minimum: 1, maximum: 9007199254740991 } }
              required: [ wave ]
              additionalProperties: false
      responses: *responses2
  /v1/tasks/backup/{kind}/{name}:
    post:
      operationId: createBackup
      summary: Back a cluster up.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses: *responses
  /v1/tasks/restore/{kind}/{name}:
    post:
      operationId: restoreBackup
      summary: Build a cluster anew from a backup. Wiping its hosts needs approval. Honours If-Match.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: dryRun
          in: query
          description: "`true` makes a preview, which changes nothing."
          schema: { type: string, enum: [ "true", "false" ] }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties:
                from:
                  anyOf:
                    - type: string
                      pattern: ^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d\.\d{3})Z-(v[\w.-]{1,40})-(manual|scheduled)$
                    - type: object
                      properties:
                        upload:
                          type: string
                          pattern: ^[0-9a-f]{64}$
                          description: The digest of a file that the service holds. The CLI writes it in place of a path.
                      required: [ upload ]
                      additionalProperties: false
                resource: { type: object, properties: {}, additionalProperties: {} }
              required: [ from ]
              additionalProperties: false
      responses: *responses
  /v1/backups/{kind}/{name}:
    get:
      operationId: listBackups
      summary: List a cluster's backups, newest first. They outlive the cluster.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        id: { type: string }
                        takenAt: { type: string }
                        version: { type: string }
                        origin: { type: string, enum: [ manual, scheduled ] }
                        size: { type: number }
                      required: [ id, takenAt, version, origin, size ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/backups/{kind}/{name}/{id}:
    delete:
      operationId: deleteBackup
      summary: Delete a backup.
      parameters: &parameters
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: id
          in: path
          required: true
          schema:
            type: string
            pattern: ^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d\.\d{3})Z-(v[\w.-]{1,40})-(manual|scheduled)$
      responses: *responses1
  /v1/kubeconfigs/{kind}/{name}:
    get:
      operationId: getKubeconfig
      summary: Get an admin kubeconfig of the caller's own, which works for an hour.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses: &responses3
        "200":
          description: Success.
          content:
            application/yaml: { schema: { $schema: https://json-schema.org/draft/2020-12/schema, type: string } }
        default: *default
  /v1/kubeconfigs/{role}/{kind}/{name}:
    get:
      operationId: getRoleKubeconfig
      summary: Get a kubeconfig of the caller's own for an hour, with a role in the whole cluster.
      parameters:
        - name: role
          in: path
          required: true
          schema: { type: string, enum: [ view, edit, admin ] }
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses: *responses3
  /v1/kubeconfigs/{role}/{kind}/{name}/{namespace}:
    get:
      operationId: getNamespaceKubeconfig
      summary: Get a kubeconfig of the caller's own for an hour, with a role in one namespace.
      parameters:
        - name: role
          in: path
          required: true
          schema: { type: string, enum: [ view, edit, admin ] }
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
        - name: namespace
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses: *responses3
  /v1/break-glass/{kind}/{name}:
    post:
      operationId: breakGlass
      summary: Read a cluster's stored admin kubeconfig. That is logged, and sends an event.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses: *responses3
  /v1/access:
    get:
      operationId: listAccess
      summary: List who holds a credential that has not expired.
      parameters:
        - name: cursor
          in: query
          description: The `next` of the previous page.
          schema: { type: string }
        - name: cluster
          in: query
          description: Only in this cluster, such as `doks/staging`.
          schema: { type: string }
      responses: &responses4
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        cluster: { type: string }
                        person: { type: string }
                        role: { type: string, enum: [ view, edit, admin ] }
                        namespace: { type: string }
                        via: { type: string, enum: [ token, vendor, break-glass ] }
                        username: { type: string }
                        expiresAt: { type: string }
                        state: { type: string, enum: [ Active, Revoking, Revoked ] }
                        problem: { type: string }
                      required: [ cluster, person, role, via, expiresAt, state ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/revocations:
    post:
      operationId: revokeAccess
      summary: Revoke a person's tokens, or everyone's. The sweep finishes those that are still Revoking.
      parameters: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties:
                person: { type: string, minLength: 1, maxLength: 2048 }
                all: { type: boolean, const: true }
                cluster: { type: string }
              additionalProperties: false
      responses: *responses4
  /v1/secrets:
    get:
      operationId: listSecrets
      summary: List the names of secrets.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items: { type: object, properties: { name: { type: string } }, required: [ name ] }
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/secrets/{name}:
    put:
      operationId: setSecret
      summary: Store a secret that specs can name with secretRef.
      parameters:
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties: { value: { type: string, minLength: 1 } }
              required: [ value ]
              additionalProperties: false
      responses: *responses1
    delete:
      operationId: deleteSecret
      summary: Delete a secret.
      parameters:
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses: *responses1
  /v1/credentials:
    get:
      operationId: listCredentials
      summary: List the names of provider credentials.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        provider: { type: string, enum: [ digitalocean, controlplane, hetzner ] }
                        name: { type: string }
                      required: [ provider, name ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/credentials/{provider}/{name}:
    put:
      operationId: setCredential
      summary: Store a provider credential. One that replaces another must see the resources that depend on it.
      parameters:
        - name: provider
          in: path
          required: true
          schema: { type: string, enum: [ digitalocean, controlplane, hetzner ] }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties: { value: { type: string, minLength: 1 } }
              required: [ value ]
              additionalProperties: false
      responses: *responses1
    delete:
      operationId: deleteCredential
      summary: Delete a provider credential.
      parameters:
        - name: provider
          in: path
          required: true
          schema: { type: string, enum: [ digitalocean, controlplane, hetzner ] }
        - name: name
          in: path
          required: true
          schema: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
      responses: *responses1
  /v1/uploads:
    post:
      operationId: requestUpload
      summary: Get a short-lived URL to upload a file to, unless the service has the file already.
      parameters: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties:
                sha256: { type: string, pattern: "^[0-9a-f]{64}$" }
                size: { type: integer, minimum: 0, maximum: 5368709120 }
              required: [ sha256, size ]
              additionalProperties: false
      responses: &responses5
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  target:
                    type: object
                    properties:
                      url: { type: string }
                      headers: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                    required: [ url, headers ]
        default: *default
  /v1/manifests:
    post:
      operationId: requestManifestUpload
      summary: Get a short-lived URL to upload an add-on's objects to, which even a preview needs.
      parameters: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties:
                sha256: { type: string, pattern: "^[0-9a-f]{64}$" }
                size: { type: integer, minimum: 0, maximum: 16777216 }
              required: [ sha256, size ]
              additionalProperties: false
      responses: *responses5
  /v1/ssh-key:
    post:
      operationId: getServiceKey
      summary: Get the public half of the service's SSH key, which is made on first use.
      parameters: []
      responses: &responses6
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties: { publicKey: { type: string }, nextPublicKey: { type: string } }
                required: [ publicKey ]
        default: *default
  /v1/ssh-key/rotation:
    post:
      operationId: rotateServiceKey
      summary: Make the next key unless there is one, and try it on every host that uses the service's key.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  publicKey: { type: string }
                  nextPublicKey: { type: string }
                  trials:
                    type: array
                    items:
                      type: object
                      properties: *properties3
                      required: [ id, type, preview, resource, state, message, requestedBy, createdAt, steps ]
                required: [ publicKey, trials ]
        default: *default
  /v1/ssh-key/retirement:
    post:
      operationId: retireServiceKey
      summary: Retire the old key, if the trials show that every host accepts the next one.
      parameters: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties: { trials: { maxItems: 2000, type: array, items: { type: string, pattern: "^op-\\w{1,40}$" } } }
              required: [ trials ]
              additionalProperties: false
      responses: *responses6
  /v1/host-keys:
    post:
      operationId: acceptHostKey
      summary: Accept a host's new SSH host key in place of the pinned one.
      parameters: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties:
                host: { type: string, minLength: 1, maxLength: 300 }
                expected: { type: string, pattern: "^[\\w@.-]{1,64} SHA256:[A-Za-z0-9+/]{43}$" }
                presented: { type: string, pattern: "^[\\w@.-]{1,64} SHA256:[A-Za-z0-9+/]{43}$" }
              required: [ host, expected, presented ]
              additionalProperties: false
      responses: *responses1
  /v1/queries/versions/{kind}:
    post:
      operationId: queryVersions
      summary: List the versions that a provider offers, newest first.
      parameters: [ { name: kind, in: path, required: true, schema: { type: string } } ]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties:
                credential: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
                prefix: { type: string, maxLength: 64 }
                org: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
              additionalProperties: false
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties: { versions: { type: array, items: { type: string } }, latest: { type: string } }
                required: [ versions ]
        default: *default
  /v1/queries/import/{kind}:
    post:
      operationId: queryImport
      summary: Describe what exists at a provider, as resources that can be adopted.
      parameters: [ { name: kind, in: path, required: true, schema: { type: string } } ]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties:
                credential: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
                name: { type: string, minLength: 1, maxLength: 255 }
                org: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
              additionalProperties: false
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        resource: { type: object, properties: {}, additionalProperties: {} }
                        outputs: { type: object, propertyNames: { type: string }, additionalProperties: {} }
                      required: [ resource, outputs ]
                  warnings: { type: array, items: { type: string } }
                required: [ items, warnings ]
        default: *default
  /v1/queries/join/{kind}:
    post:
      operationId: queryJoin
      summary: Get the script that joins a machine to a cluster's pool. It is a secret.
      parameters: [ { name: kind, in: path, required: true, schema: { type: string } } ]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              type: object
              properties:
                resource: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
                pool: { type: string, minLength: 1, maxLength: 63 }
                format: { type: string, enum: [ script, cloud-init ] }
                ipAddress:
                  type: string
                  format: ipv4
                  pattern: ^(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])\.){3}(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])$
              required: [ resource, pool ]
              additionalProperties: false
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties: { script: { type: string } }
                required: [ script ]
        default: *default
  /v1/notifications/receivers:
    get:
      operationId: listReceivers
      summary: List the receivers of notifications, with the state of their deliveries.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        to: { type: string, enum: [ webhook, slack, pagerduty ] }
                        routes: { type: array, items: { type: number } }
                        failure: *failure
                        openIncidents: { type: number }
                        waitingMessages: { type: number }
                        deliveredAt: { type: string }
                        failingSince: { type: string }
                        signature:
                          type: object
                          properties: { endpointId: { type: string }, publicKey: { type: string } }
                          required: [ endpointId, publicKey ]
                      required: [ to, routes, openIncidents, waitingMessages ]
                required: [ items ]
        default: *default
  /v1/notifications/tests:
    post:
      operationId: testReceivers
      summary: Send a test message to each receiver, and wait for the results.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        to: { type: string, enum: [ webhook, slack, pagerduty ] }
                        routes: { type: array, items: { type: number } }
                        failure: *failure
                      required: [ to, routes ]
                required: [ items ]
        default: *default
  /v1/break-glass/{kind}/{name}/backups/{id}:
    post:
      operationId: downloadBackup
      summary: Get a short-lived URL of a backup, which holds the cluster's keys. That is logged, and sends an event.
      parameters: *parameters
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties: { url: { type: string }, size: { type: number } }
                required: [ url, size ]
        default: *default
  /v1/openapi.json:
    get:
      operationId: getOpenApi
      summary: This document.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties: {}
                additionalProperties: {}
        default: *default
  /v1/whoami:
    get:
      operationId: getIdentity
      summary: Say who the caller is, and what their teams are granted.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $schema: https://json-schema.org/draft/2020-12/schema
                type: object
                properties:
                  caller: { type: string }
                  teams:
                    type: array
                    items:
                      type: object
                      properties:
                        name: { type: string }
                        grants:
                          type: array
                          items:
                            type: object
                            properties:
                              may: { type: array, items: { type: string } }
                              where: { type: string }
                              namespaces: { type: array, items: { type: string } }
                            required: [ may ]
                        credentials: { type: array, items: { type: string } }
                        secrets: { type: array, items: { type: string } }
                      required: [ name, grants ]
                required: [ caller, teams ]
        default: *default
  /v1/permissions/viewer:
    get:
      operationId: mayView
      summary: Succeed if the caller has the viewer permission.
      parameters: []
      responses: *responses1
  /v1/permissions/planner:
    get:
      operationId: mayPlan
      summary: Succeed if the caller has the planner permission.
      parameters: []
      responses: *responses1
  /v1/permissions/operator:
    get:
      operationId: mayOperate
      summary: Succeed if the caller has the operator permission.
      parameters: []
      responses: *responses1
  /v1/permissions/approver:
    get:
      operationId: mayApprove
      summary: Succeed if the caller has the approver permission.
      parameters: []
      responses: *responses1
  /v1/permissions/kubeconfig-reader:
    get:
      operationId: mayReadKubeconfigs
      summary: Succeed if the caller has the kubeconfig reader permission.
      parameters: []
      responses: *responses1
  /v1/permissions/break-glass:
    get:
      operationId: mayBreakGlass
      summary: Succeed if the caller has the break-glass permission.
      parameters: []
      responses: *responses1
  /v1/permissions/administrator:
    get:
      operationId: mayAdminister
      summary: Succeed if the caller has the administrator permission.
      parameters: []
      responses: *responses1
