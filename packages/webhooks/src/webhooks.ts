// Starts and stops the webhook server. Every replica keeps its own certificate up to date. Only the leader registers
// the webhooks with the API server.

import { ApiError, type Client, type Clock, fieldManagerOf, type Logger, messageOf, sleep } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { fromFiles, readAuthorities } from './certificates/files.ts'
import { inMemory, inSecret, signedBy } from './certificates/own.ts'
import { type CertificateSource, expiryOf } from './certificates/x509.ts'
import { admissionRegistration } from './configuration/admission.ts'
import { conversionRegistration } from './configuration/conversion.ts'
import { isBuiltIn } from './configuration/entries.ts'
import type { Registration } from './configuration/registration.ts'
import type { FightReporting } from './configuration/write-tracker.ts'
import { caSecretOf, type Endpoint, endpointOf } from './endpoint.ts'
import type { CertificateFiles, OwnCertificate, WebhookSettings } from './options.ts'
import { startPeriodicTask } from './periodic-task.ts'
import { pathsOf, type WebhookHandlers } from './reviews/reviewer.ts'
import type { Reviewer } from './reviews/types.ts'
import { listen, type Tls } from './server.ts'

export interface WebhookParts extends Pick<FightReporting, 'onFight'> {
  readonly operator: string
  /** The default name of the webhook configurations. */
  readonly installation: string
  readonly handlers: WebhookHandlers
  readonly review: Reviewer
  readonly client: Client
  readonly clock: Clock
  readonly logger: Logger
  readonly isDeployed: boolean
  /** The namespaces that the operator serves. Undefined unless each is given by name rather than by a pattern. */
  readonly namespaces: readonly string[] | undefined
}

export interface WebhookStatus {
  readonly port: number
  /** The base URL that the API server is given. Each handler's path is appended to it. */
  readonly url: string
  /** The CAs with which a caller can verify the server's certificate, in PEM, if they are known. */
  readonly ca: string | undefined
  /** Set when the certificate has expired, so that no caller would accept the server. */
  readonly certificateError: string | undefined
  /** The error of the last attempt to register the webhooks. While it is set, their configuration may be stale. */
  readonly registrationError: string | undefined
}

export interface Webhooks {
  status(): WebhookStatus
  /**
   * Keeps the webhook configurations up to date through `client`, until the signal aborts. Resolves after the first
   * attempt.
   */
  lead(client: Client, until: AbortSignal, leaseNamespace: string | undefined): Promise<void>
  /** Shuts down gracefully: undoes the registration unless it is persistent, and answers the requests in progress. */
  finish(): Promise<void>
  destroy(): void
}

const SYSTEM_NAMESPACES = ['kube-system', 'kube-node-lease']
/**
 * How long to keep serving after the webhooks are unregistered. The API server learns of the change through a watch,
 * and keeps calling us until then.
 */
const LINGER_MS = 200

export async function startWebhooks(settings: WebhookSettings, parts: WebhookParts): Promise<Webhooks> {
  const { operator, handlers, review, client, clock, logger, isDeployed } = parts
  const { caFile, clientCaFile, checkInterval } = settings
  const home = client.defaultNamespace
  const endpoint = endpointOf(settings, {
    operator,
    home,
    isDeployed,
    server: client.server,
    platform: process.platform,
  })
  const source = sourceOf(settings, endpoint, parts)

  async function load(): Promise<{ tls: Tls | undefined; trusted: string | undefined }> {
    const own = await source?.()
    const ca = clientCaFile && (await readAuthorities(clientCaFile))
    return { tls: own && { ...own.pair, ca }, trusted: caFile ? await readAuthorities(caFile) : own?.trusted }
  }

  let current = await load()
  const server = await listen({ port: endpoint.port, host: endpoint.address }, current.tls, {
    review,
    logger,
    paths: pathsOf(handlers),
  })
  const url = endpoint.urlAt(server.port)
  logger.info(`Serving webhooks on port ${server.port}, as ${url}.`)

  const closing = new AbortController()
  const taskOptions = { clock, logger, signal: closing.signal }
  const registrations = settings.managed ? registrationsOf(settings, endpoint, parts) : []
  let leading: { readonly client: Client; readonly until: AbortSignal; readonly owner: string } | undefined
  let hasLed = false

  const registrar = startPeriodicTask(
    taskOptions,
    checkInterval,
    'The webhooks are registered as soon as that is mended.',
    async () => {
      if (!leading || leading.until.aborted) return
      const { client: writer, until, owner } = leading
      const target = {
        url,
        service: endpoint.service,
        trusted: current.trusted,
        owner,
        isTemporary: !endpoint.isPersistent,
      }
      hasLed = true
      const results = await Promise.allSettled(
        registrations.map((one) => retryOnConflict(() => one.update(writer, target))),
      )
      if (results.some((result) => result.status === 'fulfilled' && result.value))
        logger.info('Registered the webhooks.')
      for (const result of results) if (result.status === 'rejected' && !until.aborted) throw result.reason
    },
  )
  const renewer = startPeriodicTask(
    taskOptions,
    checkInterval,
    'The last good certificate is served meanwhile.',
    async () => {
      const [last, next] = [current, await load()]
      if (next.tls && !isEqual(next.tls, last.tls)) {
        server.use(next.tls)
        logger.info(`Serving a new certificate, valid until ${new Date(expiryOf(next.tls)).toISOString()}.`)
      }
      current = next
      if (next.trusted !== last.trusted) await registrar.now()
    },
  )

  async function unregister(): Promise<void> {
    await registrar.idle()
    const undo = (one: Registration): Promise<unknown> =>
      retryOnConflict(() => one.undo(client)).catch((error: unknown) =>
        logger.error(
          `Cannot take back the webhooks, so the API server may go on refusing requests. ${messageOf(error)}`,
        ),
      )
    if ((await Promise.all(registrations.map(undo))).includes(true)) await sleep(clock, LINGER_MS)
  }

  return {
    status: () => ({
      port: server.port,
      url,
      ca: current.trusted,
      certificateError:
        current.tls && expiryOf(current.tls) <= clock.now()
          ? `The webhook server's certificate has expired. ${renewer.error() ?? ''}`.trim()
          : undefined,
      registrationError: registrar.error(),
    }),
    lead(writer, until, leaseNamespace): Promise<void> {
      leading = { client: writer, until, owner: leaseNamespace ?? endpoint.namespace ?? home }
      return registrar.now()
    },
    async finish(): Promise<void> {
      closing.abort()
      if (hasLed && !endpoint.isPersistent) await unregister()
      await server.finish()
    },
    destroy(): void {
      closing.abort()
      server.destroy()
    },
  }
}

/** Retries `work` once after a conflict, which means only that someone else has written since we read. */
function retryOnConflict<Result>(work: () => Promise<Result>): Promise<Result> {
  return work().catch((error: unknown) =>
    error instanceof ApiError && error.code === 409 ? work() : Promise.reject(error as Error),
  )
}

function reportingOf({ operator, clock, onFight }: WebhookParts): FightReporting {
  return { clock, onFight, fieldManager: fieldManagerOf(operator) }
}

function sourceOf(settings: WebhookSettings, endpoint: Endpoint, parts: WebhookParts): CertificateSource | undefined {
  const { operator, client, clock } = parts
  if (settings.certificate === false) return undefined
  const certificate: Partial<CertificateFiles> & OwnCertificate = settings.certificate ?? {}
  const { certFile, keyFile, namespace = endpoint.namespace ?? client.defaultNamespace } = certificate
  if (certFile && keyFile) return fromFiles({ certFile, keyFile }, clock)
  const secret = caSecretOf(settings, endpoint, operator)
  return signedBy(
    secret ? inSecret(client, secret, namespace, reportingOf(parts)) : inMemory(),
    endpoint.hostname,
    clock,
    settings,
  )
}

function registrationsOf(settings: WebhookSettings, endpoint: Endpoint, parts: WebhookParts): Registration[] {
  const { operator, handlers, namespaces, logger } = parts
  const reporting = reportingOf(parts)
  const name = typeof settings.managed === 'string' ? settings.managed : parts.installation
  const exempt = [...new Set(settings.exemptNamespaces ?? [...SYSTEM_NAMESPACES, endpoint.namespace ?? []].flat())]
  if (
    namespaces?.every((namespace) => exempt.includes(namespace)) &&
    handlers.admissions.some(({ selector }) => isBuiltIn(selector.group ?? ''))
  )
    logger.warn(
      'Every namespace that the operator serves is exempt, so no object of a built-in kind is reviewed. Set webhooks.exemptNamespaces.',
    )
  return [
    ...(['validate', 'mutate'] as const).map((kind) =>
      admissionRegistration(
        kind,
        handlers.admissions.filter((handler) => handler.kind === kind),
        { name, operator, namespaceScope: { namespaces, exempt } },
        reporting,
      ),
    ),
    ...handlers.conversions.map((conversion) => conversionRegistration(conversion, reporting)),
  ]
}
