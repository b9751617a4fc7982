import { join } from 'node:path'

export interface Layout {
  readonly folder: string
  readonly etcdPort: number
  readonly etcdPeerPort: number
  readonly apiPort: number
}

export const FILES = {
  data: 'etcd',
  tokens: 'tokens.csv',
  signingKey: 'service-accounts.key',
  kubeconfig: 'kubeconfig',
  // The API server writes these two itself.
  certificate: 'apiserver.crt',
  certificateKey: 'apiserver.key',
} as const

export function etcdFlags({ folder, etcdPort, etcdPeerPort }: Layout): string[] {
  const client = `http://127.0.0.1:${etcdPort}`
  const peer = `http://127.0.0.1:${etcdPeerPort}`
  return [
    `--data-dir=${join(folder, FILES.data)}`,
    `--listen-client-urls=${client}`,
    `--advertise-client-urls=${client}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
    '--unsafe-no-fsync',
  ]
}

/** `etcdVersion` is the output of `etcd --version`. */
export function apiServerFlags({ folder, etcdPort, apiPort }: Layout, etcdVersion: string): string[] {
  return [
    `--etcd-servers=http://127.0.0.1:${etcdPort}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${apiPort}`,
    `--cert-dir=${folder}`,
    `--token-auth-file=${join(folder, FILES.tokens)}`,
    '--authorization-mode=RBAC',
    '--service-account-issuer=https://kubernetes.default.svc',
    `--service-account-key-file=${join(folder, FILES.signingKey)}`,
    `--service-account-signing-key-file=${join(folder, FILES.signingKey)}`,
    '--service-cluster-ip-range=10.96.0.0/16',
    // A loopback address is not a valid endpoint of the `kubernetes` Service.
    '--endpoint-reconciler-type=none',
    // Nothing here creates the `default` service accounts that this plugin would demand for Pods.
    '--disable-admission-plugins=ServiceAccount',
    // With the etcd 3.4 of conda-forge, this gate makes watches without a resourceVersion fail.
    `--feature-gates=WatchList=${!/etcd Version: 3\.(4\.|5\.(\d|1[0-2])\b)/.test(etcdVersion)}`,
  ]
}

export function controllerManagerFlags({ folder }: Layout): string[] {
  return [
    `--kubeconfig=${join(folder, FILES.kubeconfig)}`,
    '--leader-elect=false',
    '--secure-port=0',
    '--controllers=garbagecollector,namespace,deployment,replicaset,clusterrole-aggregation',
    '--kube-api-qps=200',
    '--kube-api-burst=400',
  ]
}
