# Every field that pulumi-k0s has, in its forms. `k0s config validate` of v1.34.3+k0s.0 accepts the translation.
apiVersion: k0s.k0sproject.io/v1beta1
kind: ClusterConfig
metadata: { name: k0s }
spec:
  api:
    address: 192.0.2.1
    port: 6443
    k0sApiPort: 9443
    externalAddress: k8s.example.com
    sans: [192.0.2.2]
    extraArgs: { v: "2" }
  controllerManager: { extraArgs: { v: "2" } }
  scheduler: { extraArgs: { v: "2" } }
  storage:
    type: etcd
    etcd:
      peerAddress: 192.0.2.1
      extraArgs: { log-level: warn }
      externalCluster:
        endpoints: ["https://192.0.2.3:2379"]
        etcdPrefix: edge
        ca: the authority
        clientCert: the certificate
        clientKey: { secretRef: etcd-key }
    kine: { dataSource: "sqlite:///var/lib/k0s/db/state.db" }
  network:
    provider: calico
    podCIDR: 10.244.0.0/16
    serviceCIDR: 10.96.0.0/12
    clusterDomain: cluster.local
    dualStack: { enabled: true, IPv6podCIDR: "fd00::/108", IPv6serviceCIDR: "fd01::/108" }
    calico:
      mode: bird
      overlay: Always
      vxlanPort: 4789
      vxlanVNI: 4096
      mtu: 1450
      wireguard: true
      flexVolumeDriverPath: /usr/libexec/k0s/flexvolume
      ipAutodetectionMethod: first-found
      envVars: { FELIX_LOGSEVERITYSCREEN: info }
    kuberouter: { autoMTU: false, mtu: 1450, metricsPort: 8080, hairpin: Enabled, ipMasq: true, extraArgs: { v: "2" } }
    kubeProxy:
      disabled: false
      mode: ipvs
      iptables: { masqueradeAll: true, masqueradeBit: 14, minSyncPeriod: 1s, syncPeriod: 30s }
      ipvs:
        excludeCIDRs: 192.0.2.0/24
        minSyncPeriod: 1s
        scheduler: rr
        strictARP: true
        syncPeriod: 30s
        tcpFinTimeout: 1m
        tcpTimeout: 15m
        udpTimeout: 5m
      nodePortAddresses: 192.0.2.0/24, 198.51.100.0/24
    nodeLocalLoadBalancing:
      # k0s refuses to enable it beside an externalAddress.
      enabled: false
      type: EnvoyProxy
      envoyProxy:
        image: example.com/envoy:v1
        imagePullPolicy: Always
        apiServerBindPort: 7443
        konnectivityServerBindPort: 7132
  images:
    default_pull_policy: IfNotPresent
    repository: example.com
    konnectivity: &image { image: example.com/image, version: v1 }
    metricsserver: *image
    kubeproxy: *image
    coredns: *image
    pause: *image
    calico: { cni: *image, flexvolume: *image, node: *image, kubecontrollers: *image }
    kuberouter: { cni: *image, cniInstaller: *image }
  installConfig:
    users: { etcdUser: a, kineUser: b, konnectivityUser: c, kubeAPIserverUser: d, kubeSchedulerUser: e }
  konnectivity: { adminPort: 8133, agentPort: 8132 }
  podSecurityPolicy: { defaultPolicy: 99-k0s-restricted }
  workerProfiles: [{ name: dense, values: { maxPods: 200 } }]
  featureGates: [{ name: UserNamespacesSupport, enabled: true, components: [kubelet] }]
  telemetry: { enabled: false }
