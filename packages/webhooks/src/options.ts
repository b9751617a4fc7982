import { checkAddress, checkChoice, checkOptions, ConfigError, type Duration, parseDuration } from '@keelson/contracts'

const PRESETS = ['kind', 'k3d', 'minikube', 'docker-desktop'] as const

/**
 * Options of the webhook server. Four of them say how the API server reaches the operator: `url`, `host`, `preset` and
 * `service`. If several are set, the first in that order wins.
 */
export interface WebhookOptions {
  /**
   * Has the operator keep the webhook configurations and the CRDs' conversion settings up to date. A string also sets
   * the name of the configurations. Default: false.
   */
  readonly managed?: boolean | string
  /** The port to listen on. 0 picks a free port. Default: 9443, or a free port for a managed run outside a cluster. */
  readonly port?: number
  /** The address to listen on. Default: `host` if that is a loopback address, and otherwise all addresses. */
  readonly address?: string
  /**
   * The HTTPS URL at which the API server reaches the operator, such as that of a tunnel or a load balancer. Default:
   * none.
   */
  readonly url?: string
  /** The host name or IP address at which the API server reaches the operator. Default outside a Pod: `127.0.0.1`. */
  readonly host?: string
  /**
   * Sets `host` to the address by which a local cluster of this type reaches the machine that it runs on. Default:
   * none.
   */
  readonly preset?: (typeof PRESETS)[number]
  /**
   * The Service through which the API server reaches the operator. Default in a Pod: the operator's name with dashes in
   * place of dots, in the Pod's namespace, on port 443.
   */
  readonly service?: { readonly name?: string; readonly namespace?: string; readonly port?: number }
  /**
   * The server's TLS certificate. `false` serves plain HTTP, for use behind a proxy that terminates TLS. Default: a
   * certificate that the operator generates and renews itself.
   */
  readonly certificate?: false | CertificateFiles | OwnCertificate
  /**
   * A PEM file with the CAs that the API server should trust (the `caBundle`). It is not needed if the certificate is
   * signed by the operator's own CA, is self-signed, or comes from a public CA. Default: none.
   */
  readonly caFile?: string
  /**
   * A PEM file of CAs. When it is set, only callers with a client certificate from one of these CAs are accepted.
   * Default: any caller is accepted.
   */
  readonly clientCaFile?: string
  /** Leaves the webhook configurations in place when the operator stops. Default: true in a Pod or behind a Service. */
  readonly persistent?: boolean
  /**
   * The namespaces in which objects of built-in kinds are not reviewed. Default: the operator's own namespace,
   * `kube-system` and `kube-node-lease`.
   */
  readonly exemptNamespaces?: readonly string[]
  /** How often the operator checks that the certificate and the webhook configurations are up to date. Default: 5 s. */
  readonly checkInterval?: Duration
}

export interface CertificateFiles {
  /** The path of the server's certificate chain, in PEM. The file is read again at each check. */
  readonly certFile: string
  /** The path of its private key, in PEM. */
  readonly keyFile: string
}

export interface OwnCertificate {
  /**
   * The name of the Secret that holds the CA for all replicas. Default: `<name>-webhook-ca` if `persistent`. Otherwise
   * the CA is kept only in memory.
   */
  readonly secret?: string
  /** The namespace of the Secret. Default: the operator's own. */
  readonly namespace?: string
  /** How long a certificate is valid. It is renewed after two thirds of this time. Default: a year. */
  readonly lifetime?: Duration
}

export interface WebhookSettings extends Omit<WebhookOptions, 'checkInterval'> {
  readonly checkInterval: number
  readonly lifetime: number
}

const KNOWN = [
  'managed',
  'port',
  'address',
  'url',
  'host',
  'preset',
  'service',
  'certificate',
  'caFile',
  'clientCaFile',
  'persistent',
  'exemptNamespaces',
  'checkInterval',
]
const NAME = /^(?=.{1,253}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/
const HTTPS_URL = { test: (text: string): boolean => /^https:\/\/[^\s?#@]+$/.test(text) && URL.canParse(text) }
const LABEL = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/

export function webhookSettingsOf(options: WebhookOptions): WebhookSettings {
  checkOptions(options, KNOWN, 'webhooks')
  const { managed = false, service = {}, certificate = {}, url, persistent = false, exemptNamespaces = [] } = options
  checkAddress(options, 'webhooks')
  check(options.address, /^[\w.:-]+$/, 'address', 'an IP address')
  checkChoice(options.preset, PRESETS, 'webhooks.preset')
  if (typeof managed !== 'boolean') check(managed, NAME, 'managed', 'true, false or a DNS name')
  if (typeof persistent !== 'boolean') throw new ConfigError('webhooks.persistent must be true or false.')
  check(url, HTTPS_URL, 'url', 'an https URL with no query')
  checkOptions(service, ['name', 'namespace', 'port'], 'webhooks.service')
  checkAddress(service, 'webhooks.service')
  for (const key of ['name', 'namespace'] as const) check(service[key], LABEL, `service.${key}`, 'a name without dots')
  for (const key of ['caFile', 'clientCaFile'] as const) check(options[key], /./, key, 'a path')
  if (!Array.isArray(exemptNamespaces)) throw new ConfigError('webhooks.exemptNamespaces must be a list of names.')
  for (const namespace of exemptNamespaces) check(namespace ?? null, LABEL, 'exemptNamespaces', 'names of namespaces')
  if (certificate === false && options.clientCaFile)
    throw new ConfigError('webhooks.clientCaFile needs TLS. Remove it, or certificate: false.')
  const lifetime = certificate === false ? Infinity : checkCertificate(certificate)
  const checkInterval = Math.min(parseDuration(options.checkInterval ?? '5s', 'webhooks.checkInterval'), lifetime / 20)
  if (checkInterval < 10) throw new ConfigError("webhooks.checkInterval, or the certificate's lifetime, is too short.")
  return { ...options, checkInterval, lifetime }
}

/** Validates the `certificate` option, and returns the certificate's lifetime. */
function checkCertificate(certificate: Partial<CertificateFiles> & OwnCertificate): number {
  const isFiles = certificate?.certFile !== undefined || certificate?.keyFile !== undefined
  checkOptions(
    certificate,
    isFiles ? ['certFile', 'keyFile'] : ['secret', 'namespace', 'lifetime', 'certFile', 'keyFile'],
    'webhooks.certificate',
  )
  if (isFiles)
    for (const key of ['certFile', 'keyFile'] as const)
      check(certificate[key] ?? null, /./, `certificate.${key}`, 'a path')
  check(certificate.secret, NAME, 'certificate.secret', 'the name of a Secret')
  check(certificate.namespace, LABEL, 'certificate.namespace', 'the name of a namespace')
  return parseDuration(certificate.lifetime ?? '8760h', 'webhooks.certificate.lifetime')
}

function check(value: unknown, pattern: Pick<RegExp, 'test'>, name: string, wanted: string): void {
  if (value === undefined || (typeof value === 'string' && pattern.test(value))) return
  throw new ConfigError(`webhooks.${name} is ${JSON.stringify(value)}. Use ${wanted}.`)
}
