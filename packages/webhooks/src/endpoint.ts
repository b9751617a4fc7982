// Works out where the webhook server listens and how the API server reaches it, from the options and from where the
// operator runs. No I/O.

import { isIPv6 } from 'node:net'
import { ConfigError } from '@keelson/contracts'
import type { OwnCertificate, WebhookSettings } from './options.ts'

export interface Whereabouts {
  readonly operator: string
  /** The namespace of the Pod, or of the kubeconfig. */
  readonly home: string
  readonly isDeployed: boolean
  /** The API server's URL. */
  readonly server: string
  readonly platform: string
}

export interface Service {
  readonly name: string
  readonly namespace: string
  readonly port: number
}

export interface Endpoint {
  readonly address: string | undefined
  readonly port: number
  readonly service: Service | undefined
  /** The host name or IP address for which the certificate must be valid. */
  readonly hostname: string
  /** The namespace of the operator's Pods. Undefined for a run outside a cluster. */
  readonly namespace: string | undefined
  readonly isPersistent: boolean
  /** Returns the base URL of the webhooks, given the port on which the server actually listens. */
  urlAt(port: number): string
}

const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|\[?::1\]?)$/.test(host)

export function serviceNameOf(operator: string): string {
  return operator
    .replaceAll('.', '-')
    .replace(/^(?=\d)/, 'x')
    .slice(0, 63)
    .replace(/-+$/, '')
}

function hostOf(preset: NonNullable<WebhookSettings['preset']>, platform: string): string {
  if (preset === 'k3d' || preset === 'minikube') return `host.${preset}.internal`
  // Docker on Linux has no DNS name for its host. 172.18.0.1 is the usual gateway of the network that kind creates.
  return preset === 'kind' && platform === 'linux' ? '172.18.0.1' : 'host.docker.internal'
}

export function endpointOf(
  settings: WebhookSettings,
  { operator, home, isDeployed, server, platform }: Whereabouts,
): Endpoint {
  const { url, managed, preset } = settings
  const named = url
    ? new URL(url).hostname.replaceAll(/[[\]]/g, '')
    : (settings.host ?? (preset && hostOf(preset, platform)))
  const { name = serviceNameOf(operator), namespace = home, port = 443 } = settings.service ?? {}
  const service = !named && (settings.service || isDeployed) ? { name, namespace, port } : undefined
  const hostname = named ?? (service ? `${name}.${namespace}.svc` : '127.0.0.1')
  if (managed && !named && !service && !isLoopback(new URL(server).hostname))
    throw new ConfigError(
      `The API server at ${server} cannot reach webhooks on 127.0.0.1, and would refuse every request that they review. Set webhooks.host, preset or url.`,
    )
  if (managed && settings.certificate === false && !url && !service)
    throw new ConfigError(
      'The API server calls webhooks only over TLS. With certificate: false, set webhooks.url to what ends that.',
    )
  const isPersistent = settings.persistent ?? (isDeployed || service !== undefined)
  const isLocal = !url && isLoopback(hostname) && (managed || named)
  return {
    service,
    hostname,
    isPersistent,
    address: settings.address ?? (isLocal ? hostname : undefined),
    port: settings.port ?? (managed && !isPersistent && !url && !service ? 0 : 9443),
    namespace: service?.namespace ?? (isDeployed ? home : undefined),
    urlAt: (bound) =>
      url?.replace(/\/+$/, '') ??
      `${settings.certificate === false && !service ? 'http' : 'https'}://${isIPv6(hostname) ? `[${hostname}]` : hostname}:${service?.port ?? bound}`,
  }
}

/** Returns the name of the Secret that holds the CA, or undefined if no Secret is used. */
export function caSecretOf(
  { certificate = {} }: WebhookSettings,
  { isPersistent }: Endpoint,
  operator: string,
): string | undefined {
  if (certificate === false || ('certFile' in certificate && certificate.certFile)) return undefined
  return (certificate as OwnCertificate).secret ?? (isPersistent ? `${serviceNameOf(operator)}-webhook-ca` : undefined)
}
