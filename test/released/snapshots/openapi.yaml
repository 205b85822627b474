openapi: 3.1.0
info: { title: Slipway, version: v1 }
paths:
  /v1/service:
    get:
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
                          enum: [ DigitalOceanCluster, K0sCluster, Mk8sCluster, Gvc, ControlPlaneLocation, ControlPlaneSecret ]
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
                          properties: { drift: { type: string }, protect: { type: boolean }, ttl: { type: string } }
                          required: [ drift, protect ]
                        relations:
                          type: object
                          properties:
                            dependsOn: { type: array, items: { type: string } }
                            links: { type: array, items: { type: string } }
                            serves: { type: array, items: { type: string } }
                          required: [ dependsOn, links, serves ]
                        status: &status
                          type: object
                          properties:
                            phase:
                              type: string
                              enum: [ Pending, Applying, Ready, Degraded, Drifted, AwaitingApproval, Failed, Deleting ]
                            generation: { type: number }
                            message: { type: string }
                            outputs:
                              type: object
                              properties: { version: { type: string }, monthlyCost: { type: number } }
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
                                required: [ key, summary, risk, changes ]
                            paused:
                              type: object
                              properties:
                                scope: { type: string, enum: [ resource, service ] }
                                by: { type: string }
                                since: { type: string }
                                until: { type: string }
                                reason: { type: string }
                              required: [ scope, by, since ]
                            retryAt: { type: string }
                            expiresAt: { type: string }
                          required: [ phase, generation, message, outputs ]
                      required: [ apiVersion, kind, metadata, policy, status ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/resources/{kind}/{name}:
    get:
      summary: Read a resource.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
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
                    enum: [ DigitalOceanCluster, K0sCluster, Mk8sCluster, Gvc, ControlPlaneLocation, ControlPlaneSecret ]
                  metadata: *metadata
                  policy:
                    type: object
                    properties: { drift: { type: string }, protect: { type: boolean }, ttl: { type: string } }
                    required: [ drift, protect ]
                  relations:
                    type: object
                    properties:
                      dependsOn: { type: array, items: { type: string } }
                      links: { type: array, items: { type: string } }
                      serves: { type: array, items: { type: string } }
                    required: [ dependsOn, links, serves ]
                  status: *status
                  spec: {}
                required: [ apiVersion, kind, metadata, policy, status, spec ]
        default: *default
    put:
      summary: Submit a resource, as JSON or YAML. Honours If-Match and If-None-Match.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
        - name: dryRun
          in: query
          description: "`true` makes a preview, which changes nothing."
          schema: { type: string }
        - name: claim
          in: query
          description: "`adopt` takes on what exists without an ownership mark, and `take-over` what has another's."
          schema: { type: string }
        - name: set
          in: query
          description: Makes it a member of this set. Without one, it stays in the set that it is in.
          schema: { type: string }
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
          schema: { type: string }
      requestBody: &requestBody
        required: true
        content:
          application/json:
            schema:
              $schema: https://json-schema.org/draft/2020-12/schema
              anyOf:
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1 }
                    kind: { type: string, const: DigitalOceanCluster }
                    metadata: &metadata1
                      type: object
                      properties:
                        name: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
                        labels:
                          default: {}
                          type: object
                          propertyNames: { type: string, pattern: "^\\w[\\w./-]{0,62}$" }
                          additionalProperties: { type: string, pattern: "^[\\w./-]{0,63}$" }
                      required: [ name ]
                      additionalProperties: false
                    policy:
                      default: {}
                      type: object
                      properties:
                        drift: { default: repair, type: string, enum: [ repair, report, ignore ] }
                        protect: { default: false, type: boolean }
                        ttl: { type: string, pattern: "^(\\d{1,6}[dhms]){1,4}$" }
                      additionalProperties: false
                    dependsOn: { maxItems: 100, type: array, items: { type: string } }
                    spec:
                      type: object
                      properties:
                        credential: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
                        name: { type: string }
                        region: { type: string, pattern: "^[a-z0-9][a-z0-9.-]*$" }
                        version: { type: string, pattern: ^(latest|\d+\.\d+(\.\d+-do\.\d+)?)$ }
                        ha: { type: boolean }
                        autoUpgrade: { type: boolean }
                        surgeUpgrade: { type: boolean }
                        maintenancePolicy:
                          type: object
                          properties:
                            day:
                              type: string
                              enum: [ any, monday, tuesday, wednesday, thursday, friday, saturday, sunday ]
                            startTime: { type: string, pattern: "^([01]\\d|2[0-3]):[0-5]\\d$" }
                          additionalProperties: false
                        vpcUuid: { type: string }
                        workerSubnetUuid: { type: string }
                        clusterSubnet: { type: string }
                        serviceSubnet: { type: string }
                        isolatedWorkers: { type: boolean }
                        tags: { type: array, items: { type: string, pattern: "^[\\w:-]{1,255}$" } }
                        registryIntegration: { type: boolean }
                        controlPlaneFirewall:
                          type: object
                          properties: { enabled: { type: boolean }, allowedAddresses: { type: array, items: { type: string } } }
                          required: [ enabled ]
                          additionalProperties: false
                        clusterAutoscalerConfigurations:
                          maxItems: 1
                          type: array
                          items:
                            type: object
                            properties:
                              scaleDownUtilizationThreshold: { type: number, minimum: 0, maximum: 1 }
                              scaleDownUnneededTime: { type: string, pattern: "^(\\d+(\\.\\d+)?[hms])+$" }
                              expanders: { type: array, items: { type: string, enum: [ random, priority, least-waste, least_waste ] } }
                            additionalProperties: false
                        sso:
                          type: object
                          properties:
                            enabled: { type: boolean }
                            required: { type: boolean }
                            issuerUrl: { type: string }
                            clientId: { type: string, minLength: 1 }
                          required: [ enabled ]
                          additionalProperties: false
                        routingAgent:
                          type: object
                          properties: { enabled: { type: boolean } }
                          required: [ enabled ]
                          additionalProperties: false
                        corednsAutoscaler:
                          type: object
                          properties: { enabled: { type: boolean } }
                          required: [ enabled ]
                          additionalProperties: false
                        p2pOciRegistryPlugin:
                          type: object
                          properties: { enabled: { type: boolean } }
                          required: [ enabled ]
                          additionalProperties: false
                        amdGpuDevicePlugin:
                          type: object
                          properties: { enabled: { type: boolean } }
                          required: [ enabled ]
                          additionalProperties: false
                        amdGpuDeviceMetricsExporterPlugin:
                          type: object
                          properties: { enabled: { type: boolean } }
                          required: [ enabled ]
                          additionalProperties: false
                        amdGpuDraDriver:
                          type: object
                          properties: { enabled: { type: boolean } }
                          required: [ enabled ]
                          additionalProperties: false
                        nvidiaGpuDevicePlugin:
                          type: object
                          properties: { enabled: { type: boolean } }
                          required: [ enabled ]
                          additionalProperties: false
                        nvidiaGpuDraDriver:
                          type: object
                          properties: { enabled: { type: boolean } }
                          required: [ enabled ]
                          additionalProperties: false
                        rdmaSharedDevicePlugin:
                          type: object
                          properties: { enabled: { type: boolean } }
                          required: [ enabled ]
                          additionalProperties: false
                        destroyAllAssociatedResources: { type: boolean }
                        kubeconfigExpireSeconds: { type: integer, minimum: -9007199254740991, maximum: 2147483647 }
                        nodePools:
                          minItems: 1
                          type: array
                          items:
                            type: object
                            properties:
                              name: { type: string }
                              size: { type: string, pattern: "^[a-z0-9][a-z0-9.-]*$" }
                              nodeCount: { type: integer, minimum: 0, maximum: 1000 }
                              autoScale: { type: boolean }
                              minNodes: { type: integer, minimum: 0, maximum: 1000 }
                              maxNodes: { type: integer, minimum: 0, maximum: 1000 }
                              labels:
                                type: object
                                propertyNames:
                                  type: string
                                  pattern: ^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?\/)?[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                additionalProperties: { type: string }
                              taints:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      pattern: ^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?\/)?[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$
                                    value: { type: string }
                                    effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                  required: [ key, effect ]
                                  additionalProperties: false
                              tags: { type: array, items: { type: string, pattern: "^[\\w:-]{1,255}$" } }
                              gpuPartitionMode: { type: string, enum: [ AMD_PARTITION_MODE_SPX_NPS1, AMD_PARTITION_MODE_DPX_NPS2 ] }
                            required: [ name, size ]
                            additionalProperties: false
                        externalNodePools: { type: array, items: { type: string } }
                      required: [ region, version, nodePools ]
                      additionalProperties: false
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1 }
                    kind: { type: string, const: K0sCluster }
                    metadata: *metadata1
                    policy:
                      default: {}
                      type: object
                      properties:
                        drift: { default: repair, type: string, enum: [ repair, report, ignore ] }
                        protect: { default: false, type: boolean }
                        ttl: { type: string, pattern: "^(\\d{1,6}[dhms]){1,4}$" }
                      additionalProperties: false
                    dependsOn: { maxItems: 100, type: array, items: { type: string } }
                    spec:
                      type: object
                      properties:
                        hosts:
                          minItems: 1
                          maxItems: 1000
                          type: array
                          items:
                            type: object
                            properties:
                              role: { type: string, enum: [ controller, controller+worker, single, worker ] }
                              ssh:
                                type: object
                                properties:
                                  address: { type: string }
                                  port: { default: 22, type: integer, minimum: 1, maximum: 65535 }
                                  user: { default: root, type: string, pattern: "^[^\\s\\p{Cc}]+$" }
                                  keyPath: { type: string, minLength: 1 }
                                  key:
                                    anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  passphrase:
                                    anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  serviceKey: { type: boolean }
                                  agent: { type: boolean }
                                  hostKey: { type: string, pattern: "^[\\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$" }
                                  options:
                                    type: object
                                    propertyNames: { type: string }
                                    additionalProperties: { type: [ string, number, boolean ] }
                                  bastion: &bastion
                                    type: object
                                    properties:
                                      address: { type: string }
                                      port: { default: 22, type: integer, minimum: 1, maximum: 65535 }
                                      user: { default: root, type: string, pattern: "^[^\\s\\p{Cc}]+$" }
                                      keyPath: { type: string, minLength: 1 }
                                      key:
                                        anyOf:
                                          - { type: string, minLength: 1 }
                                          - type: object
                                            properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                            required: [ secretRef ]
                                            additionalProperties: false
                                      passphrase:
                                        anyOf:
                                          - { type: string, minLength: 1 }
                                          - type: object
                                            properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                            required: [ secretRef ]
                                            additionalProperties: false
                                      serviceKey: { type: boolean }
                                      agent: { type: boolean }
                                      hostKey: { type: string, pattern: "^[\\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$" }
                                      options:
                                        type: object
                                        propertyNames: { type: string }
                                        additionalProperties: { type: [ string, number, boolean ] }
                                      bastion:
                                        type: object
                                        properties:
                                          address: { type: string }
                                          port: { default: 22, type: integer, minimum: 1, maximum: 65535 }
                                          user: { default: root, type: string, pattern: "^[^\\s\\p{Cc}]+$" }
                                          keyPath: { type: string, minLength: 1 }
                                          key:
                                            anyOf:
                                              - { type: string, minLength: 1 }
                                              - type: object
                                                properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                required: [ secretRef ]
                                                additionalProperties: false
                                          passphrase:
                                            anyOf:
                                              - { type: string, minLength: 1 }
                                              - type: object
                                                properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                required: [ secretRef ]
                                                additionalProperties: false
                                          serviceKey: { type: boolean }
                                          agent: { type: boolean }
                                          hostKey: { type: string, pattern: "^[\\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$" }
                                          options:
                                            type: object
                                            propertyNames: { type: string }
                                            additionalProperties: { type: [ string, number, boolean ] }
                                          bastion:
                                            type: object
                                            properties:
                                              address: { type: string }
                                              port: { default: 22, type: integer, minimum: 1, maximum: 65535 }
                                              user: { default: root, type: string, pattern: "^[^\\s\\p{Cc}]+$" }
                                              keyPath: { type: string, minLength: 1 }
                                              key:
                                                anyOf:
                                                  - { type: string, minLength: 1 }
                                                  - type: object
                                                    properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                    required: [ secretRef ]
                                                    additionalProperties: false
                                              passphrase:
                                                anyOf:
                                                  - { type: string, minLength: 1 }
                                                  - type: object
                                                    properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                    required: [ secretRef ]
                                                    additionalProperties: false
                                              serviceKey: { type: boolean }
                                              agent: { type: boolean }
                                              hostKey: { type: string, pattern: "^[\\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$" }
                                              options:
                                                type: object
                                                propertyNames: { type: string }
                                                additionalProperties: { type: [ string, number, boolean ] }
                                              bastion:
                                                type: object
                                                properties:
                                                  address: { type: string }
                                                  port: { default: 22, type: integer, minimum: 1, maximum: 65535 }
                                                  user: { default: root, type: string, pattern: "^[^\\s\\p{Cc}]+$" }
                                                  keyPath: { type: string, minLength: 1 }
                                                  key:
                                                    anyOf:
                                                      - { type: string, minLength: 1 }
                                                      - type: object
                                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                        required: [ secretRef ]
                                                        additionalProperties: false
                                                  passphrase:
                                                    anyOf:
                                                      - { type: string, minLength: 1 }
                                                      - type: object
                                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                        required: [ secretRef ]
                                                        additionalProperties: false
                                                  serviceKey: { type: boolean }
                                                  agent: { type: boolean }
                                                  hostKey: { type: string, pattern: "^[\\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$" }
                                                  options:
                                                    type: object
                                                    propertyNames: { type: string }
                                                    additionalProperties: { type: [ string, number, boolean ] }
                                                  bastion:
                                                    type: object
                                                    properties:
                                                      address: { type: string }
                                                      port: { default: 22, type: integer, minimum: 1, maximum: 65535 }
                                                      user: { default: root, type: string, pattern: "^[^\\s\\p{Cc}]+$" }
                                                      keyPath: { type: string, minLength: 1 }
                                                      key:
                                                        anyOf:
                                                          - { type: string, minLength: 1 }
                                                          - type: object
                                                            properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                            required: [ secretRef ]
                                                            additionalProperties: false
                                                      passphrase:
                                                        anyOf:
                                                          - { type: string, minLength: 1 }
                                                          - type: object
                                                            properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                            required: [ secretRef ]
                                                            additionalProperties: false
                                                      serviceKey: { type: boolean }
                                                      agent: { type: boolean }
                                                      hostKey: { type: string, pattern: "^[\\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$" }
                                                      options:
                                                        type: object
                                                        propertyNames: { type: string }
                                                        additionalProperties: { type: [ string, number, boolean ] }
                                                      bastion:
                                                        type: object
                                                        properties:
                                                          address: { type: string }
                                                          port: { default: 22, type: integer, minimum: 1, maximum: 65535 }
                                                          user: { default: root, type: string, pattern: "^[^\\s\\p{Cc}]+$" }
                                                          keyPath: { type: string, minLength: 1 }
                                                          key:
                                                            anyOf:
                                                              - { type: string, minLength: 1 }
                                                              - type: object
                                                                properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                required: [ secretRef ]
                                                                additionalProperties: false
                                                          passphrase:
                                                            anyOf:
                                                              - { type: string, minLength: 1 }
                                                              - type: object
                                                                properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                required: [ secretRef ]
                                                                additionalProperties: false
                                                          serviceKey: { type: boolean }
                                                          agent: { type: boolean }
                                                          hostKey: { type: string, pattern: "^[\\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$" }
                                                          options:
                                                            type: object
                                                            propertyNames: { type: string }
                                                            additionalProperties: { type: [ string, number, boolean ] }
                                                          bastion:
                                                            type: object
                                                            properties:
                                                              address: { type: string }
                                                              port: { default: 22, type: integer, minimum: 1, maximum: 65535 }
                                                              user: { default: root, type: string, pattern: "^[^\\s\\p{Cc}]+$" }
                                                              keyPath: { type: string, minLength: 1 }
                                                              key:
                                                                anyOf:
                                                                  - { type: string, minLength: 1 }
                                                                  - type: object
                                                                    properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                    required: [ secretRef ]
                                                                    additionalProperties: false
                                                              passphrase:
                                                                anyOf:
                                                                  - { type: string, minLength: 1 }
                                                                  - type: object
                                                                    properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                    required: [ secretRef ]
                                                                    additionalProperties: false
                                                              serviceKey: { type: boolean }
                                                              agent: { type: boolean }
                                                              hostKey: { type: string, pattern: "^[\\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$" }
                                                              options:
                                                                type: object
                                                                propertyNames: { type: string }
                                                                additionalProperties: { type: [ string, number, boolean ] }
                                                              bastion:
                                                                type: object
                                                                properties:
                                                                  address: { type: string }
                                                                  port: { default: 22, type: integer, minimum: 1, maximum: 65535 }
                                                                  user: { default: root, type: string, pattern: "^[^\\s\\p{Cc}]+$" }
                                                                  keyPath: { type: string, minLength: 1 }
                                                                  key:
                                                                    anyOf:
                                                                      - { type: string, minLength: 1 }
                                                                      - type: object
                                                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                        required: [ secretRef ]
                                                                        additionalProperties: false
                                                                  passphrase:
                                                                    anyOf:
                                                                      - { type: string, minLength: 1 }
                                                                      - type: object
                                                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                        required: [ secretRef ]
                                                                        additionalProperties: false
                                                                  serviceKey: { type: boolean }
                                                                  agent: { type: boolean }
                                                                  hostKey: { type: string, pattern: "^[\\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$" }
                                                                  options:
                                                                    type: object
                                                                    propertyNames: { type: string }
                                                                    additionalProperties: { type: [ string, number, boolean ] }
                                                                  bastion: {}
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
                                type: object
                                properties:
                                  address: { type: string }
                                  port: { type: integer, minimum: 1, maximum: 65535 }
                                  user: { type: string, pattern: "^[^\\s\\p{Cc}]+$" }
                                  keyPath: { type: string, minLength: 1 }
                                  configPath: { type: string, minLength: 1 }
                                  options:
                                    type: object
                                    propertyNames: { type: string }
                                    additionalProperties: { type: [ string, number, boolean ] }
                                  disableMultiplexing: { type: boolean }
                                required: [ address ]
                                additionalProperties: false
                              winRM:
                                type: object
                                properties:
                                  address: { type: string }
                                  port: { type: integer, minimum: 1, maximum: 65535 }
                                  user: { default: Administrator, type: string, pattern: "^[^:\\p{Cc}]+$" }
                                  password:
                                    anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  useHTTPS: { type: boolean }
                                  insecure: { type: boolean }
                                  useNTLM: { type: boolean }
                                  caCert:
                                    anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  caCertPath: { type: string, minLength: 1 }
                                  cert:
                                    anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  certPath: { type: string, minLength: 1 }
                                  key:
                                    anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  keyPath: { type: string, minLength: 1 }
                                  tlsServerName: { type: string, pattern: "^[A-Za-z0-9_]([\\w.-]{0,251}[A-Za-z0-9_.])?$" }
                                  bastion: *bastion
                                required: [ address ]
                                additionalProperties: false
                              localhost:
                                anyOf:
                                  - { type: boolean }
                                  - type: object
                                    properties: { enabled: { default: false, type: boolean } }
                                    additionalProperties: false
                              reset: { type: boolean }
                              os: { type: string, pattern: "^[a-z0-9._-]+$" }
                              environment:
                                type: object
                                propertyNames: { type: string, pattern: "^[A-Za-z_]\\w*$" }
                                additionalProperties:
                                  anyOf:
                                    - { type: string }
                                    - type: object
                                      properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                      required: [ secretRef ]
                                      additionalProperties: false
                              files:
                                maxItems: 500
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name: { type: string, minLength: 1 }
                                    src:
                                      anyOf:
                                        - { type: string, minLength: 1 }
                                        - type: object
                                          properties: { upload: { type: string, pattern: "^[0-9a-f]{64}$" } }
                                          required: [ upload ]
                                          additionalProperties: false
                                    data:
                                      anyOf:
                                        - { type: string }
                                        - type: object
                                          properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                          required: [ secretRef ]
                                          additionalProperties: false
                                    dst: { type: string, minLength: 1 }
                                    dstDir: { type: string, minLength: 1 }
                                    perm: { type: string, pattern: "^0o?[0-7]{3,4}$" }
                                    dirPerm: { type: string, pattern: "^0o?[0-7]{3,4}$" }
                                    user: { type: string, pattern: "^\\w[\\w.-]*$" }
                                    group: { type: string, pattern: "^\\w[\\w.-]*$" }
                                  additionalProperties: false
                              hooks:
                                type: object
                                properties:
                                  connect:
                                    type: object
                                    properties: { after: { type: array, items: { type: string, minLength: 1 } } }
                                    additionalProperties: false
                                  apply:
                                    type: object
                                    properties:
                                      before: { type: array, items: { type: string, minLength: 1 } }
                                      after: { type: array, items: { type: string, minLength: 1 } }
                                    additionalProperties: false
                                  install:
                                    type: object
                                    properties:
                                      before: { type: array, items: { type: string, minLength: 1 } }
                                      after: { type: array, items: { type: string, minLength: 1 } }
                                    additionalProperties: false
                                  upgrade:
                                    type: object
                                    properties:
                                      before: { type: array, items: { type: string, minLength: 1 } }
                                      after: { type: array, items: { type: string, minLength: 1 } }
                                    additionalProperties: false
                                  reset:
                                    type: object
                                    properties:
                                      before: { type: array, items: { type: string, minLength: 1 } }
                                      after: { type: array, items: { type: string, minLength: 1 } }
                                    additionalProperties: false
                                  backup:
                                    type: object
                                    properties:
                                      before: { type: array, items: { type: string, minLength: 1 } }
                                      after: { type: array, items: { type: string, minLength: 1 } }
                                    additionalProperties: false
                                additionalProperties: false
                              useExistingK0s: { type: boolean }
                              hostname: { type: string, pattern: "^[A-Za-z0-9_]([\\w.-]{0,251}[A-Za-z0-9_.])?$" }
                              noTaints: { type: boolean }
                              privateInterface: { type: string, minLength: 1 }
                              privateAddress: { type: string }
                              dataDir: { type: string }
                              kubeletRootDir: { type: string }
                              installFlags: { type: array, items: { type: string } }
                              k0sInstallPath: { type: string }
                              k0sBinaryPath:
                                anyOf:
                                  - { type: string, minLength: 1 }
                                  - type: object
                                    properties: { upload: { type: string, pattern: "^[0-9a-f]{64}$" } }
                                    required: [ upload ]
                                    additionalProperties: false
                              uploadBinary: { type: boolean }
                              k0sDownloadURL: { type: string, pattern: "^https?:\\/\\/[^\\s@/]+\\/\\S+$" }
                              k0sSha256: { type: string, pattern: "^[0-9a-f]{64}$" }
                            required: [ role ]
                            additionalProperties: false
                        k0s:
                          default: {}
                          type: object
                          properties:
                            version: { type: string, pattern: "^v?\\d+\\.\\d+\\.\\d+(-[\\w.]+)?(\\+k0s\\.\\d+)?$" }
                            versionChannel: { default: stable, type: string, enum: [ stable, latest ] }
                            dynamicConfig: { type: boolean }
                            config:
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
                                  anyOf:
                                    - type: object
                                      properties:
                                        api:
                                          anyOf:
                                            - type: object
                                              properties:
                                                address: { type: [ string, "null" ] }
                                                port:
                                                  anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                k0sApiPort:
                                                  anyOf: [ { type: integer, minimum: -9007199254740991, maximum: 9007199254740991 }, { type: "null" } ]
                                                externalAddress: { type: [ string, "null" ] }
                                                sans: { anyOf: [ { type: array, items: { type: [ string, "null" ] } }, { type: "null" } ] }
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
                                                                ca:
                                                                  anyOf:
                                                                    - anyOf:
                                                                        - anyOf:
                                                                            - { type: string, minLength: 1 }
                                                                            - type: object
                                                                              properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                              required: [ secretRef ]
                                                                              additionalProperties: false
                                                                        - { type: string, const: "" }
                                                                    - { type: "null" }
                                                                clientCert:
                                                                  anyOf:
                                                                    - anyOf:
                                                                        - anyOf:
                                                                            - { type: string, minLength: 1 }
                                                                            - type: object
                                                                              properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                              required: [ secretRef ]
                                                                              additionalProperties: false
                                                                        - { type: string, const: "" }
                                                                    - { type: "null" }
                                                                clientKey:
                                                                  anyOf:
                                                                    - anyOf:
                                                                        - anyOf:
                                                                            - { type: string, minLength: 1 }
                                                                            - type: object
                                                                              properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                              required: [ secretRef ]
                                                                              additionalProperties: false
                                                                        - { type: string, const: "" }
                                                                    - { type: "null" }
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
                                                        dataSource:
                                                          anyOf:
                                                            - anyOf:
                                                                - anyOf:
                                                                    - { type: string, minLength: 1 }
                                                                    - type: object
                                                                      properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                      required: [ secretRef ]
                                                                      additionalProperties: false
                                                                - { type: string, const: "" }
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
                                              additionalProperties: {}
                                            - { type: "null" }
                                        network:
                                          anyOf:
                                            - type: object
                                              properties:
                                                provider: { type: [ string, "null" ] }
                                                podCIDR: { type: [ string, "null" ] }
                                                serviceCIDR: { type: [ string, "null" ] }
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
                                                                              authPass:
                                                                                anyOf:
                                                                                  - anyOf:
                                                                                      - anyOf:
                                                                                          - { type: string, minLength: 1 }
                                                                                          - type: object
                                                                                            properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                                            required: [ secretRef ]
                                                                                            additionalProperties: false
                                                                                      - { type: string, const: "" }
                                                                                  - { type: "null" }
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
                                          anyOf:
                                            - { type: object, properties: { enabled: { type: [ boolean, "null" ] } }, additionalProperties: {} }
                                            - { type: "null" }
                                        extensions:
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
                                                                      password:
                                                                        anyOf:
                                                                          - anyOf:
                                                                              - anyOf:
                                                                                  - { type: string, minLength: 1 }
                                                                                  - type: object
                                                                                    properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                                    required: [ secretRef ]
                                                                                    additionalProperties: false
                                                                              - { type: string, const: "" }
                                                                          - { type: "null" }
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
                                                                      values:
                                                                        anyOf:
                                                                          - anyOf:
                                                                              - anyOf:
                                                                                  - { type: string, minLength: 1 }
                                                                                  - type: object
                                                                                    properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                                    required: [ secretRef ]
                                                                                    additionalProperties: false
                                                                              - { type: string, const: "" }
                                                                          - { type: "null" }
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
                          default: {}
                          type: object
                          properties:
                            wait:
                              default: {}
                              type: object
                              properties: { enabled: { default: true, type: boolean } }
                              additionalProperties: false
                            drain:
                              default: {}
                              type: object
                              properties:
                                enabled: { default: true, type: boolean }
                                gracePeriod: { default: 120s, type: string, pattern: "^((\\d+(\\.\\d+)?(ms|[hms]))+|0)$" }
                                timeout: { default: 300s, type: string, pattern: "^((\\d+(\\.\\d+)?(ms|[hms]))+|0)$" }
                                force: { default: true, type: boolean }
                                ignoreDaemonSets: { default: true, type: boolean }
                                deleteEmptyDirData: { default: true, type: boolean }
                                podSelector: { type: string, minLength: 1 }
                                skipWaitForDeleteTimeout: { type: string, pattern: "^((\\d+(\\.\\d+)?(ms|[hms]))+|0)$" }
                              additionalProperties: false
                            evictTaint:
                              default: {}
                              type: object
                              properties:
                                enabled: { default: false, type: boolean }
                                taint: { default: k0sctl.k0sproject.io/evict=true, type: string, pattern: "^\\w[\\w./-]*=[\\w.-]*$" }
                                effect: { default: NoExecute, type: string, enum: [ NoExecute, NoSchedule, PreferNoSchedule ] }
                                controllerWorkers: { default: false, type: boolean }
                              additionalProperties: false
                            concurrency:
                              default: {}
                              type: object
                              properties:
                                limit: { default: 30, type: integer, minimum: 1, maximum: 9007199254740991 }
                                uploads: { default: 5, type: integer, minimum: 1, maximum: 9007199254740991 }
                                workerDisruptionPercent: { default: 10, type: integer, minimum: 0, maximum: 100 }
                              additionalProperties: false
                            skipDowngradeCheck: { default: false, type: boolean }
                            skipPortCheck: { type: boolean }
                          additionalProperties: false
                        manifests:
                          type: array
                          items:
                            anyOf:
                              - { type: string, minLength: 1 }
                              - { type: object, propertyNames: { type: string }, additionalProperties: {} }
                        backups:
                          type: object
                          properties:
                            every: { default: 24h, type: string, pattern: "^((\\d+(\\.\\d+)?(ms|[hms]))+|0)$" }
                            keep: { default: 7, type: integer, minimum: 1, maximum: 500 }
                          additionalProperties: false
                        kubeconfig:
                          default: {}
                          type: object
                          properties: { cluster: { type: string, minLength: 1 }, user: { default: admin, type: string, minLength: 1 } }
                          additionalProperties: false
                      required: [ hosts ]
                      additionalProperties: false
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1 }
                    kind: { type: string, const: Mk8sCluster }
                    metadata: &metadata2
                      type: object
                      properties:
                        name: { type: string, pattern: "^[a-z][a-z0-9-]{0,61}[a-z0-9]$" }
                        labels:
                          default: {}
                          type: object
                          propertyNames: { type: string, pattern: "^\\w[\\w./-]{0,62}$" }
                          additionalProperties: { type: string, pattern: "^[\\w./-]{0,63}$" }
                      required: [ name ]
                      additionalProperties: false
                    policy:
                      default: {}
                      type: object
                      properties:
                        drift: { default: repair, type: string, enum: [ repair, report, ignore ] }
                        protect: { default: false, type: boolean }
                        ttl: { type: string, pattern: "^(\\d{1,6}[dhms]){1,4}$" }
                      additionalProperties: false
                    dependsOn: { maxItems: 100, type: array, items: { type: string } }
                    spec:
                      type: object
                      properties:
                        credential: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
                        org: { type: string, pattern: "^[a-z][a-z0-9-]{0,61}[a-z0-9]$" }
                        description: { type: string, maxLength: 250 }
                        tags:
                          type: object
                          propertyNames: { type: string, minLength: 1 }
                          additionalProperties: { type: [ string, number, boolean ] }
                        kubeconfigServiceAccount: { type: string, pattern: "^[a-z][a-z0-9-]{0,61}[a-z0-9]$" }
                        kubeconfigExpireSeconds: { type: integer, minimum: -9007199254740991, maximum: 2147483647 }
                        version: { type: string, pattern: ^\d+\.\d+\.\d+$ }
                        firewall:
                          minItems: 1
                          type: array
                          items:
                            type: object
                            properties: { sourceCIDR: { type: string }, description: { type: string, minLength: 1 } }
                            required: [ sourceCIDR ]
                            additionalProperties: false
                        provider:
                          type: object
                          properties:
                            aws:
                              type: object
                              properties:
                                autoscaler: &autoscaler
                                  type: object
                                  properties:
                                    expander: { minItems: 1, maxItems: 3, type: array, items: { type: string, minLength: 1 } }
                                    unneededTime: { type: string, minLength: 1 }
                                    unreadyTime: { type: string, minLength: 1 }
                                    utilizationThreshold: { type: number, minimum: 0.1, maximum: 1 }
                                  additionalProperties: false
                                preInstallScript: { type: string, pattern: ^\s*(#!|resolve:ssm:) }
                                networking:
                                  type: object
                                  properties:
                                    serviceNetwork: { type: string, minLength: 1 }
                                    podNetwork: { type: string, minLength: 1 }
                                    dnsForwarder: { type: string, minLength: 1 }
                                  additionalProperties: false
                                region: { type: string, minLength: 1 }
                                vpcId: { type: string, minLength: 1 }
                                deployRoleArn: { type: string, minLength: 1 }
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
                                  properties: { recommended: { type: string, minLength: 1 }, exact: { type: string, minLength: 1 } }
                                  additionalProperties: false
                                skipCreateRoles: { type: boolean }
                                awsTags: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                keyPair: { type: string, minLength: 1 }
                                diskEncryptionKeyArn: { type: string, minLength: 1 }
                                securityGroupIds: { type: array, items: { type: string, minLength: 1 } }
                                extraNodePolicies: { type: array, items: { type: string, minLength: 1 } }
                                nodePools:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                      minSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      maxSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      instanceTypes: { minItems: 1, type: array, items: { type: string, minLength: 1 } }
                                      subnetIds: { minItems: 1, type: array, items: { type: string, minLength: 1 } }
                                      bootDiskSize: { default: 20, type: integer, minimum: 20, maximum: 9007199254740991 }
                                      onDemandBaseCapacity: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      onDemandPercentageAboveBaseCapacity: { default: 0, type: integer, minimum: 0, maximum: 100 }
                                      spotAllocationStrategy: { type: string, minLength: 1 }
                                      overrideImage:
                                        type: object
                                        properties: { recommended: { type: string, minLength: 1 }, exact: { type: string, minLength: 1 } }
                                        additionalProperties: false
                                      extraSecurityGroupIds: { type: array, items: { type: string, minLength: 1 } }
                                      cpuOptions:
                                        type: object
                                        properties: { nestedVirtualization: { type: boolean } }
                                        additionalProperties: false
                                    required: [ name, instanceTypes, subnetIds ]
                                    additionalProperties: false
                              required: [ region, vpcId, deployRoleArn, image ]
                              additionalProperties: false
                            azure:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript: { type: string, pattern: ^\s*(#!|resolve:ssm:) }
                                networking:
                                  type: object
                                  properties:
                                    serviceNetwork: { type: string, minLength: 1 }
                                    podNetwork: { type: string, minLength: 1 }
                                    dnsForwarder: { type: string, minLength: 1 }
                                  additionalProperties: false
                                location: { type: string, minLength: 1 }
                                subscriptionId: { type: string, minLength: 1 }
                                resourceGroup: { type: string, minLength: 1 }
                                networkId: { type: string, minLength: 1 }
                                sdkSecretLink: { type: string }
                                sshKeys: { minItems: 1, type: array, items: { type: string, minLength: 1 } }
                                image: &image
                                  type: object
                                  properties:
                                    recommended: { type: string, minLength: 1 }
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
                                tags: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                nodePools:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                      minSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      maxSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      size: { type: string, minLength: 1 }
                                      subnetId: { type: string, minLength: 1 }
                                      zones: { type: array, items: { type: integer, minimum: 1, maximum: 3 } }
                                      bootDiskSize: { type: integer, minimum: 30, maximum: 9007199254740991 }
                                      overrideImage: *image
                                    required: [ name, size, subnetId, zones, bootDiskSize ]
                                    additionalProperties: false
                              required: [ location, subscriptionId, resourceGroup, networkId, sdkSecretLink, sshKeys, image ]
                              additionalProperties: false
                            gcp:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript: { type: string, pattern: ^\s*(#!|resolve:ssm:) }
                                networking:
                                  type: object
                                  properties:
                                    serviceNetwork: { type: string, minLength: 1 }
                                    podNetwork: { type: string, minLength: 1 }
                                    dnsForwarder: { type: string, minLength: 1 }
                                  additionalProperties: false
                                projectId: { type: string, minLength: 1 }
                                region: { type: string, minLength: 1 }
                                network: { type: string, minLength: 1 }
                                saKeyLink: { type: string }
                                image: &image1
                                  type: object
                                  properties:
                                    recommended: { type: string, minLength: 1 }
                                    exact: { type: string, minLength: 1 }
                                    family:
                                      type: object
                                      properties: { project: { type: string, minLength: 1 }, family: { type: string, minLength: 1 } }
                                      required: [ project, family ]
                                      additionalProperties: false
                                  additionalProperties: false
                                labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                tags: { type: array, items: { type: string, minLength: 1 } }
                                metadata: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                nodePools:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                      minSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      maxSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      machineType: { type: string, minLength: 1 }
                                      zone: { type: string, minLength: 1 }
                                      subnet: { type: string, minLength: 1 }
                                      bootDiskSize: { type: integer, minimum: 20, maximum: 9007199254740991 }
                                      assignPublicIP: { type: boolean }
                                      preemptible: { type: boolean }
                                      localPersistentDisks: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                      overrideImage: *image1
                                    required: [ name, machineType, zone, subnet, bootDiskSize ]
                                    additionalProperties: false
                              required: [ projectId, region, network, saKeyLink, image ]
                              additionalProperties: false
                            triton:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript: { type: string, pattern: ^\s*(#!|resolve:ssm:) }
                                networking:
                                  type: object
                                  properties:
                                    serviceNetwork: { type: string, minLength: 1 }
                                    podNetwork: { type: string, minLength: 1 }
                                    dnsForwarder: { type: string, minLength: 1 }
                                  additionalProperties: false
                                location: { type: string, minLength: 1 }
                                privateNetworkId: { type: string, minLength: 1 }
                                imageId: { type: string, minLength: 1 }
                                connection:
                                  type: object
                                  properties:
                                    url: { type: string, minLength: 1 }
                                    account: { type: string, minLength: 1 }
                                    user: { type: string, minLength: 1 }
                                    privateKeySecretLink: { type: string }
                                  required: [ url, account, privateKeySecretLink ]
                                  additionalProperties: false
                                loadBalancer:
                                  type: object
                                  properties:
                                    manual:
                                      type: object
                                      properties:
                                        packageId: { type: string, minLength: 1 }
                                        imageId: { type: string, minLength: 1 }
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
                                firewallEnabled: { type: boolean }
                                sshKeys: { type: array, items: { type: string, minLength: 1 } }
                                nodePools:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                      minSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      maxSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      packageId: { type: string, minLength: 1 }
                                      overrideImageId: { type: string, minLength: 1 }
                                      publicNetworkId: { type: string, minLength: 1 }
                                      privateNetworkIds: { type: array, items: { type: string, minLength: 1 } }
                                      tritonTags: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                    required: [ name, packageId ]
                                    additionalProperties: false
                              required: [ location, privateNetworkId, imageId, connection ]
                              additionalProperties: false
                            digitalocean:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript: { type: string, pattern: ^\s*(#!|resolve:ssm:) }
                                networking:
                                  type: object
                                  properties:
                                    serviceNetwork: { type: string, minLength: 1 }
                                    podNetwork: { type: string, minLength: 1 }
                                    dnsForwarder: { type: string, minLength: 1 }
                                  additionalProperties: false
                                region: { type: string, minLength: 1 }
                                vpcId: { type: string, minLength: 1 }
                                tokenSecretLink: { type: string }
                                image: { type: string, minLength: 1 }
                                sshKeys: { minItems: 1, type: array, items: { type: string, minLength: 1 } }
                                extraSshKeys: { type: array, items: { type: string, minLength: 1 } }
                                digitalOceanTags: { type: array, items: { type: string, minLength: 1 } }
                                reservedIPs: { type: array, items: { type: string, minLength: 1 } }
                                nodePools:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                      minSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      maxSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      dropletSize: { type: string, minLength: 1 }
                                      overrideImage: { type: string, minLength: 1 }
                                    required: [ name, dropletSize ]
                                    additionalProperties: false
                              required: [ region, vpcId, tokenSecretLink, image, sshKeys ]
                              additionalProperties: false
                            ephemeral:
                              type: object
                              properties:
                                location: { type: string, minLength: 1 }
                                nodePools:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                      count: { type: integer, minimum: 0, maximum: 4 }
                                      arch: { type: string, minLength: 1 }
                                      flavor: { default: debian, type: string, minLength: 1 }
                                      cpu: { type: string, minLength: 1 }
                                      memory: { type: string, minLength: 1 }
                                    required: [ name, count, arch, cpu, memory ]
                                    additionalProperties: false
                              required: [ location ]
                              additionalProperties: false
                            generic:
                              type: object
                              properties:
                                location: { type: string, minLength: 1 }
                                networking:
                                  type: object
                                  properties:
                                    serviceNetwork: { type: string, minLength: 1 }
                                    podNetwork: { type: string, minLength: 1 }
                                    dnsForwarder: { type: string, minLength: 1 }
                                  additionalProperties: false
                                nodePools: &nodePools
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                    required: [ name ]
                                    additionalProperties: false
                              required: [ location ]
                              additionalProperties: false
                            hetzner:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript: { type: string, pattern: ^\s*(#!|resolve:ssm:) }
                                networking:
                                  type: object
                                  properties:
                                    serviceNetwork: { type: string, minLength: 1 }
                                    podNetwork: { type: string, minLength: 1 }
                                    dnsForwarder: { type: string, minLength: 1 }
                                  additionalProperties: false
                                region: { type: string, minLength: 1 }
                                networkId: { type: string, minLength: 1 }
                                tokenSecretLink: { type: string }
                                image: { default: ubuntu-20.04, type: string, minLength: 1 }
                                firewallId: { type: string, minLength: 1 }
                                sshKey: { type: string, minLength: 1 }
                                hetznerLabels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                floatingIPSelector: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                nodePools:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                      minSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      maxSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      serverType: { type: string, minLength: 1 }
                                      overrideImage: { type: string, minLength: 1 }
                                    required: [ name, serverType ]
                                    additionalProperties: false
                                dedicatedServerNodePools: *nodePools
                              required: [ region, networkId, tokenSecretLink ]
                              additionalProperties: false
                            lambdalabs:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript: { type: string, pattern: ^\s*(#!|resolve:ssm:) }
                                region: { type: string, minLength: 1 }
                                tokenSecretLink: { type: string }
                                sshKey: { type: string, minLength: 1 }
                                fileSystems: { type: array, items: { type: string, minLength: 1 } }
                                nodePools:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                      minSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      maxSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      instanceType: { type: string, minLength: 1 }
                                    required: [ name, instanceType ]
                                    additionalProperties: false
                                unmanagedNodePools: &unmanagedNodePools
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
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
                            linode:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript: { type: string, pattern: ^\s*(#!|resolve:ssm:) }
                                networking:
                                  type: object
                                  properties:
                                    serviceNetwork: { type: string, minLength: 1 }
                                    podNetwork: { type: string, minLength: 1 }
                                    dnsForwarder: { type: string, minLength: 1 }
                                  additionalProperties: false
                                region: { type: string, minLength: 1 }
                                vpcId: { type: string, minLength: 1 }
                                tokenSecretLink: { type: string }
                                image: { type: string, minLength: 1 }
                                firewallId: { type: string, minLength: 1 }
                                authorizedUsers: { type: array, items: { type: string, minLength: 1 } }
                                authorizedKeys: { type: array, items: { type: string, minLength: 1 } }
                                nodePools:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                      minSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      maxSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      serverType: { type: string, minLength: 1 }
                                      subnetId: { type: string, minLength: 1 }
                                      overrideImage: { type: string, minLength: 1 }
                                    required: [ name, serverType, subnetId ]
                                    additionalProperties: false
                              required: [ region, vpcId, tokenSecretLink, image ]
                              additionalProperties: false
                            oblivus:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript: { type: string, pattern: ^\s*(#!|resolve:ssm:) }
                                datacenter: { type: string, minLength: 1 }
                                tokenSecretLink: { type: string }
                                sshKeys: { type: array, items: { type: string, minLength: 1 } }
                                nodePools:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                      minSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      maxSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      flavor: { type: string, minLength: 1 }
                                    required: [ name, flavor ]
                                    additionalProperties: false
                                unmanagedNodePools: *unmanagedNodePools
                              required: [ datacenter, tokenSecretLink ]
                              additionalProperties: false
                            paperspace:
                              type: object
                              properties:
                                autoscaler: *autoscaler
                                preInstallScript: { type: string, pattern: ^\s*(#!|resolve:ssm:) }
                                region: { type: string, minLength: 1 }
                                networkId: { type: string, minLength: 1 }
                                tokenSecretLink: { type: string }
                                sharedDrives: { type: array, items: { type: string, minLength: 1 } }
                                userIds: { type: array, items: { type: string, minLength: 1 } }
                                nodePools:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: { type: string, pattern: "^[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$" }
                                      labels: { type: object, propertyNames: { type: string }, additionalProperties: { type: string } }
                                      taints:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key: { type: string, minLength: 1 }
                                            value: { type: string }
                                            effect: { type: string, enum: [ NoSchedule, PreferNoSchedule, NoExecute ] }
                                          additionalProperties: false
                                      maxPods: { type: integer, minimum: 16, maximum: 250 }
                                      minSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      maxSize: { default: 0, type: integer, minimum: 0, maximum: 9007199254740991 }
                                      machineType: { type: string, minLength: 1 }
                                      publicIpType: { type: string, enum: [ none, dynamic, static ] }
                                      bootDiskSize: { type: integer, minimum: 0, maximum: 9007199254740991 }
                                    required: [ name, machineType, publicIpType ]
                                    additionalProperties: false
                                unmanagedNodePools: *unmanagedNodePools
                              required: [ region, networkId, tokenSecretLink ]
                              additionalProperties: false
                          additionalProperties: false
                        addOns:
                          type: object
                          properties:
                            dashboard: { type: object, properties: {}, additionalProperties: false }
                            headlamp: { type: object, properties: {}, additionalProperties: false }
                            awsWorkloadIdentity: { type: object, properties: {}, additionalProperties: false }
                            localPathStorage: { type: object, properties: {}, additionalProperties: false }
                            sysbox: { type: object, properties: {}, additionalProperties: false }
                            nodeLocalDns: { type: object, properties: {}, additionalProperties: false }
                            kata: { type: object, properties: {}, additionalProperties: false }
                            awsECR:
                              type: object
                              properties: { roleArn: { type: string, minLength: 1 } }
                              additionalProperties: false
                            awsEFS:
                              type: object
                              properties: { roleArn: { type: string, minLength: 1 } }
                              additionalProperties: false
                            awsELB:
                              type: object
                              properties: { roleArn: { type: string, minLength: 1 } }
                              additionalProperties: false
                            azureWorkloadIdentity:
                              type: object
                              properties: { tenantId: { type: string, minLength: 1 } }
                              additionalProperties: false
                            azureACR:
                              type: object
                              properties: { clientId: { type: string, minLength: 1 } }
                              required: [ clientId ]
                              additionalProperties: false
                            nvidia: { type: object, properties: { taintGPUNodes: { type: boolean } }, additionalProperties: false }
                            kubevirt:
                              type: object
                              properties: { scratchSpaceStorageClass: { type: string, minLength: 1 } }
                              additionalProperties: false
                            metrics:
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
                              type: object
                              properties:
                                location: { type: string }
                                ignoreUpdates: { type: boolean }
                                config:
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
                                                    properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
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
                                                    properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                    required: [ secretRef ]
                                                    additionalProperties: false
                                              no_proxy: { type: string, minLength: 1 }
                                              proxy_from_environment: { type: boolean }
                                              proxy_connect_header:
                                                type: object
                                                propertyNames: { type: string }
                                                additionalProperties:
                                                  type: array
                                                  items:
                                                    anyOf:
                                                      - { type: string, minLength: 1 }
                                                      - type: object
                                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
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
                                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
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
                                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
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
                                                      properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                      required: [ secretRef ]
                                                      additionalProperties: false
                                              http_headers:
                                                type: object
                                                propertyNames: { type: string }
                                                additionalProperties:
                                                  type: object
                                                  properties:
                                                    values:
                                                      type: array
                                                      items:
                                                        anyOf:
                                                          - { type: string, minLength: 1 }
                                                          - type: object
                                                            properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                            required: [ secretRef ]
                                                            additionalProperties: false
                                                    secrets:
                                                      type: array
                                                      items:
                                                        anyOf:
                                                          - { type: string, minLength: 1 }
                                                          - type: object
                                                            properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                            required: [ secretRef ]
                                                            additionalProperties: false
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
                                                              properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                              required: [ secretRef ]
                                                              additionalProperties: false
                                                        - type: array
                                                          items:
                                                            anyOf:
                                                              - { type: string, minLength: 1 }
                                                              - type: object
                                                                properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                required: [ secretRef ]
                                                                additionalProperties: false
                                                        - type: object
                                                          propertyNames: { type: string }
                                                          additionalProperties:
                                                            anyOf:
                                                              - { type: boolean }
                                                              - anyOf:
                                                                  - { type: string, minLength: 1 }
                                                                  - type: object
                                                                    properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                    required: [ secretRef ]
                                                                    additionalProperties: false
                                                              - type: array
                                                                items:
                                                                  anyOf:
                                                                    - { type: string, minLength: 1 }
                                                                    - type: object
                                                                      properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                                                      required: [ secretRef ]
                                                                      additionalProperties: false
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
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1 }
                    kind: { type: string, const: Gvc }
                    metadata: *metadata2
                    policy:
                      default: {}
                      type: object
                      properties:
                        drift: { default: repair, type: string, enum: [ repair, report, ignore ] }
                        protect: { default: false, type: boolean }
                        ttl: { type: string, pattern: "^(\\d{1,6}[dhms]){1,4}$" }
                      additionalProperties: false
                    dependsOn: { maxItems: 100, type: array, items: { type: string } }
                    spec:
                      type: object
                      properties:
                        credential: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
                        org: { type: string, pattern: "^[a-z][a-z0-9-]{0,61}[a-z0-9]$" }
                        description: { type: string, maxLength: 250 }
                        tags:
                          type: object
                          propertyNames: { type: string, minLength: 1 }
                          additionalProperties: { type: [ string, number, boolean ] }
                        staticPlacement:
                          type: object
                          properties:
                            locationLinks: { type: array, items: { type: string } }
                            locationQuery:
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
                        pullSecretLinks: { type: array, items: { type: string } }
                        env:
                          type: array
                          items:
                            type: object
                            properties:
                              name: { type: string, pattern: "^(?!CPLN_|K_(SERVICE|CONFIGURATION|REVISION)$)[\\w.-]{1,120}$" }
                              value: { type: string, maxLength: 4096 }
                            required: [ name ]
                            additionalProperties: false
                        loadBalancer:
                          type: object
                          properties:
                            dedicated: { type: boolean }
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
                          type: object
                          properties:
                            sampling: { type: number, minimum: 0, maximum: 100 }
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
                          required: [ sampling, provider ]
                          additionalProperties: false
                        sidecar:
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
                        endpointNamingFormat: { type: string, enum: [ org, legacy, default ] }
                        domain: { type: string, minLength: 1 }
                        keda:
                          type: object
                          properties:
                            enabled: { type: boolean }
                            identityLink: { type: string }
                            secrets: { type: array, items: { type: string } }
                          additionalProperties: false
                        aliasWorkloadLink: { type: string }
                      additionalProperties: false
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1 }
                    kind: { type: string, const: ControlPlaneLocation }
                    metadata: *metadata2
                    policy:
                      default: {}
                      type: object
                      properties:
                        drift: { default: repair, type: string, enum: [ repair, report, ignore ] }
                        protect: { default: false, type: boolean }
                        ttl: { type: string, pattern: "^(\\d{1,6}[dhms]){1,4}$" }
                      additionalProperties: false
                    dependsOn: { maxItems: 100, type: array, items: { type: string } }
                    spec:
                      type: object
                      properties:
                        credential: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
                        org: { type: string, pattern: "^[a-z][a-z0-9-]{0,61}[a-z0-9]$" }
                        description: { type: string, maxLength: 250 }
                        tags:
                          type: object
                          propertyNames: { type: string, minLength: 1 }
                          additionalProperties: { type: [ string, number, boolean ] }
                        provider: { default: byok, type: string, minLength: 1 }
                        enabled: { type: boolean }
                      additionalProperties: false
                  required: [ apiVersion, kind, metadata, spec ]
                  additionalProperties: false
                - type: object
                  properties:
                    apiVersion: { type: string, const: slipway/v1 }
                    kind: { type: string, const: ControlPlaneSecret }
                    metadata: *metadata2
                    policy:
                      default: {}
                      type: object
                      properties:
                        drift: { default: repair, type: string, enum: [ repair, report, ignore ] }
                        protect: { default: false, type: boolean }
                        ttl: { type: string, pattern: "^(\\d{1,6}[dhms]){1,4}$" }
                      additionalProperties: false
                    dependsOn: { maxItems: 100, type: array, items: { type: string } }
                    spec:
                      type: object
                      properties:
                        credential: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" }
                        org: { type: string, pattern: "^[a-z][a-z0-9-]{0,61}[a-z0-9]$" }
                        description: { type: string, maxLength: 250 }
                        tags:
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
                        data:
                          anyOf:
                            - { type: string }
                            - type: object
                              propertyNames: { type: string }
                              additionalProperties:
                                anyOf:
                                  - anyOf:
                                      - { type: string, minLength: 1 }
                                      - type: object
                                        properties: { secretRef: { type: string, pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" } }
                                        required: [ secretRef ]
                                        additionalProperties: false
                                  - { type: array, items: { type: string, minLength: 1 } }
                      required: [ type ]
                      additionalProperties: false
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
                properties: &properties1
                  id: { type: string }
                  type: { type: string, enum: [ apply, delete, orphan, check, backup ] }
                  preview: { type: boolean }
                  resource:
                    type: object
                    properties:
                      kind:
                        type: string
                        enum: [ DigitalOceanCluster, K0sCluster, Mk8sCluster, Gvc, ControlPlaneLocation, ControlPlaneSecret ]
                      name: { type: string }
                      uid: { type: string }
                      generation: { type: number }
                    required: [ kind, name, uid, generation ]
                  state:
                    type: string
                    enum: [ Queued, Running, Paused, Superseded, Succeeded, Failed, AwaitingApproval, Cancelled ]
                  message: { type: string }
                  requestedBy: { type: string }
                  approvedBy: { type: string }
                  isRepair: { type: boolean }
                  phase:
                    type: string
                    enum: [ Pending, Applying, Ready, Degraded, Drifted, AwaitingApproval, Failed, Deleting ]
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
                        required: [ before, after ]
                    required: [ stages, warnings ]
                  upToDate: { type: boolean }
                  leftTo: { type: string }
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
      summary: Ask for a resource's deletion, which then needs approval. Honours If-Match.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
        - name: dryRun
          in: query
          description: "`true` makes a preview, which changes nothing."
          schema: { type: string }
        - name: orphan
          in: query
          description: "`true` forgets the resource, and only takes the ownership mark off it."
          schema: { type: string }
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
          schema: { type: string }
        - name: fingerprint
          in: query
          description: A preview's. The change then does what that showed, or fails.
          schema: { type: string }
      responses: *responses
  /v1/resources/{kind}/{name}/operations:
    get:
      summary: List a resource's operations, newest first.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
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
                    items: &items
                      type: object
                      properties:
                        id: { type: string }
                        type: { type: string, enum: [ apply, delete, orphan, check, backup ] }
                        preview: { type: boolean }
                        resource:
                          type: object
                          properties:
                            kind:
                              type: string
                              enum: [ DigitalOceanCluster, K0sCluster, Mk8sCluster, Gvc, ControlPlaneLocation, ControlPlaneSecret ]
                            name: { type: string }
                            uid: { type: string }
                            generation: { type: number }
                          required: [ kind, name, uid, generation ]
                        state:
                          type: string
                          enum: [ Queued, Running, Paused, Superseded, Succeeded, Failed, AwaitingApproval, Cancelled ]
                        message: { type: string }
                        requestedBy: { type: string }
                        approvedBy: { type: string }
                        isRepair: { type: boolean }
                        phase:
                          type: string
                          enum: [ Pending, Applying, Ready, Degraded, Drifted, AwaitingApproval, Failed, Deleting ]
                        createdAt: { type: string }
                        finishedAt: { type: string }
                        failure: *failure
                      required: [ id, type, preview, resource, state, message, requestedBy, createdAt ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/operations/{id}:
    get:
      summary: Read an operation, with its plan and progress.
      parameters: [ { name: id, in: path, required: true, schema: { type: string } } ]
      responses:
        "200": *202
        default: *default
  /v1/kubeconfigs/{kind}/{name}:
    get:
      summary: Read a cluster's kubeconfig. Each read is logged with its caller.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: Success.
          content:
            application/yaml: { schema: { $schema: https://json-schema.org/draft/2020-12/schema, type: string } }
        default: *default
  /v1/resources/{kind}/{name}/revisions:
    get:
      summary: List a resource's revisions, newest first.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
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
                        approvedBy: { type: string }
                        hasSucceeded: { type: boolean }
                        isApplied: { type: boolean }
                        operation: *items
                      required: [ number, digest, submittedBy, submittedAt, hasSucceeded, isApplied, operation ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/resources/{kind}/{name}/revisions/{number}:
    get:
      summary: Read a revision, as a resource that can be submitted again.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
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
      summary: Preview a resource, without the right to submit it.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
        - name: claim
          in: query
          description: "`adopt` takes on what exists without an ownership mark, and `take-over` what has another's."
          schema: { type: string }
        - name: set
          in: query
          description: Makes it a member of this set. Without one, it stays in the set that it is in.
          schema: { type: string }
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
      summary: Preview a resource's deletion, without the right to ask for it.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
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
          schema: { type: string }
      responses: *responses
  /v1/probes/{kind}/{name}:
    post:
      summary: Preview the stored spec, which fails unless the service can read the resource, and it exists and is healthy.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
      responses: *responses
  /v1/approvals/{kind}/{name}:
    post:
      summary: Approve destructive actions of one generation.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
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
      summary: "Do now whatever is due: resume, retry or check for drift."
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
      responses: *responses
  /v1/pauses/{kind}/{name}:
    put:
      summary: Stop every write to a resource. Submissions are still accepted, and wait.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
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
      summary: Lift a resource's pause.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
      responses: *responses1
  /v1/pauses/all:
    put:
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
      summary: Lift the service's pause. A resource's own stays.
      parameters: []
      responses: *responses1
  /v1/cancellations/{kind}/{name}:
    post:
      summary: Stop a resource's work between actions, or call off a change that waits.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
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
  /v1/sweeps:
    post:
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
                      properties: &properties
                        id: { type: string }
                        state: { type: string, enum: [ AwaitingApproval, Running, Paused, Halted, Cancelled, Succeeded ] }
                        message: { type: string }
                        waves:
                          type: array
                          items:
                            type: object
                            properties: { selector: { type: string }, size: { type: number } }
                            required: [ selector, size ]
                        wavesDone: { type: number }
                        soak: { type: string }
                        soakEndsAt: { type: string }
                        expiresAt: { type: string }
                        requestedBy: { type: string }
                        approvedBy: { type: string }
                        createdAt: { type: string }
                        finishedAt: { type: string }
                        failure: *failure
                      required: [ id, state, message, waves, wavesDone, soak, requestedBy, createdAt ]
                  next: { type: string }
                required: [ items ]
        default: *default
    post:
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
                  minItems: 1
                  maxItems: 20
                  type: array
                  items: { type: string, pattern: "^((100|[1-9]\\d?)%|\\w[\\w./-]{0,62}=[\\w./-]{0,63})$" }
                soak: { default: 0s, type: string, pattern: "^(\\d{1,6}[dhms]){1,4}$" }
                previews: { minItems: 1, maxItems: 500, type: array, items: { type: string, pattern: "^op-\\w{1,40}$" } }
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
                properties: *properties
                required: [ id, state, message, waves, wavesDone, soak, requestedBy, createdAt ]
        default: *default
  /v1/rollouts/{id}:
    get:
      summary: Get a rollout.
      parameters: [ { name: id, in: path, required: true, schema: { type: string } } ]
      responses:
        "200": *2021
        default: *default
  /v1/rollouts/{id}/members:
    get:
      summary: List a rollout's members, with their waves and destructive actions.
      parameters: [ { name: id, in: path, required: true, schema: { type: string } } ]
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
                        destructive: *awaiting
                      required: [ resource, wave, destructive ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/rollouts/{id}/cancellation:
    post:
      summary: Submit no more of a rollout's members.
      parameters: [ { name: id, in: path, required: true, schema: { type: string } } ]
      responses: *responses2
  /v1/rollouts/{id}/resumption:
    post:
      summary: Carry on with a halted or cancelled rollout.
      parameters: [ { name: id, in: path, required: true, schema: { type: string } } ]
      responses: *responses2
  /v1/rollout-approvals/{id}:
    post:
      summary: Approve the destructive actions of a rollout's members.
      parameters: [ { name: id, in: path, required: true, schema: { type: string } } ]
      responses: *responses2
  /v1/tasks/backup/{kind}/{name}:
    post:
      summary: Back a cluster up.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
      responses: *responses
  /v1/tasks/restore/{kind}/{name}:
    post:
      summary: Build a cluster anew from a backup. Wiping its hosts needs approval. Honours If-Match.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
        - name: dryRun
          in: query
          description: "`true` makes a preview, which changes nothing."
          schema: { type: string }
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
                      properties: { upload: { type: string, pattern: "^[0-9a-f]{64}$" } }
                      required: [ upload ]
                      additionalProperties: false
                resource: { type: object, properties: {}, additionalProperties: {} }
              required: [ from ]
              additionalProperties: false
      responses: *responses
  /v1/backups/{kind}/{name}:
    get:
      summary: List a cluster's backups, newest first. They outlive the cluster.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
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
      summary: Delete a backup.
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
        - { name: id, in: path, required: true, schema: { type: string } }
      responses: *responses1
  /v1/secrets:
    get:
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
      summary: Store a secret that specs can name with secretRef.
      parameters: [ { name: name, in: path, required: true, schema: { type: string } } ]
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
      summary: Delete a secret.
      parameters: [ { name: name, in: path, required: true, schema: { type: string } } ]
      responses: *responses1
  /v1/credentials:
    get:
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
                      properties: { provider: { type: string, enum: [ digitalocean, controlplane ] }, name: { type: string } }
                      required: [ provider, name ]
                  next: { type: string }
                required: [ items ]
        default: *default
  /v1/credentials/{provider}/{name}:
    put:
      summary: Store a provider credential. One that replaces another must see the resources that depend on it.
      parameters:
        - { name: provider, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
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
      summary: Delete a provider credential.
      parameters:
        - { name: provider, in: path, required: true, schema: { type: string } }
        - { name: name, in: path, required: true, schema: { type: string } }
      responses: *responses1
  /v1/uploads:
    post:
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
      responses:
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
  /v1/ssh-key:
    post:
      summary: Get the public half of the service's SSH key, which is made on first use.
      parameters: []
      responses: &responses3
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
                      properties: *properties1
                      required: [ id, type, preview, resource, state, message, requestedBy, createdAt, steps ]
                required: [ publicKey, trials ]
        default: *default
  /v1/ssh-key/retirement:
    post:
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
      responses: *responses3
  /v1/host-keys:
    post:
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
  /v1/openapi.json:
    get:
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
