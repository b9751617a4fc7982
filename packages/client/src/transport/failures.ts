// Turns failed requests into errors whose messages name the cause and the fix.

import { ApiError, messageOf, type Status } from '@keelson/contracts'
import type { Endpoint } from '../auth/access.ts'
import { ConnectionError } from '../connection-error.ts'
import { NotSentError } from './exchange.ts'

/** What a request does, in RBAC terms. Error messages are built from this. */
export interface Action {
  readonly verb: string
  /** The plural with any subresource, as in `widgets/status`. For a raw request, this is the URL path. */
  readonly resource: string
  /** Undefined for a raw request. */
  readonly group?: string
  readonly namespace?: string
  readonly name?: string
}

export function describeAction({ verb, resource, group, namespace, name }: Action): string {
  const kind = group ? resource.replace(/\/|$/, (slash) => `.${group}${slash}`) : resource
  return [verb, kind, name && `'${name}'`, namespace && `in namespace '${namespace}'`].filter(Boolean).join(' ')
}

export function apiError(sent: Status, action: Action, endpoint: Endpoint): ApiError {
  const status = /(^|\/)secrets(\/|$)/.test(action.resource) ? withoutValues(sent) : sent
  const said = (status.message || `the server answered ${status.code}`).replace(/\.$/, '')
  return new ApiError(`Cannot ${describeAction(action)}: ${said}.${advice(status, action, endpoint)}`, status)
}

function advice({ code, message = '' }: Status, action: Action, endpoint: Endpoint): string {
  if (code === 401) return ` The server refuses the credentials from ${endpoint.source}. Renew them.`
  // Quotas, admission and terminating namespaces also answer 403, and no grant would help there.
  const refused = /cannot (\w+) resource "([^"]+)" in API group "([^"]*)"(?: in the namespace "([^"]+)")?/.exec(message)
  if (code !== 403 || !refused) return ''
  const namespace = action.namespace ?? refused[4]
  const scope = namespace ? `a Role in namespace '${namespace}'` : 'a ClusterRole'
  return ` Grant the verb '${refused[1]}' on '${refused[2]}' (API group '${refused[3]}') with ${scope}, and bind it.`
}

/**
 * Removes the server's messages from a Status about a Secret, and keeps only the field paths and reasons. The messages
 * of a rejection can quote the whole object that was sent.
 */
function withoutValues(status: Status): Status {
  if (![400, 422, 500].includes(status.code)) return status
  const causes = (status.details?.causes ?? []).map(({ field, reason }) => ({ field, reason }))
  const fields = causes.map(({ field, reason }) => ` (${field}: ${reason})`).join('')
  const hint = status.message?.includes('illegal base64') ? "; values under 'data' must be base64" : ''
  const message = `${status.reason || 'rejected'}${fields}${hint}. The server's words are withheld, as they may quote the Secret`
  return { code: status.code, reason: status.reason, message, details: { causes } }
}

/** Returns the Status in an error response. If the body is not a Status, as when a proxy answered, builds one. */
export function statusOf(code: number, text: string, retryAfter: unknown): Status {
  let status: Status = { code, message: `the server answered ${code}` }
  try {
    const body = JSON.parse(text) as Partial<Status> & { kind?: string }
    if (body.kind === 'Status') status = { ...body, code }
  } catch {
    if (/^[^<\n]{1,200}\n?$/.test(text)) status = { code, message: `${code} ${text.trim()}` }
  }
  if (typeof retryAfter !== 'string') return status
  const seconds = /^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000
  if (Number.isNaN(seconds)) return status
  return { ...status, details: { ...status.details, retryAfterSeconds: Math.max(0, seconds) } }
}

const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/

export function connectionError(failure: unknown, action: Action, { server, source }: Endpoint): ConnectionError {
  if (!(failure instanceof NotSentError)) {
    const message = `The connection to ${server} broke while trying to ${describeAction(action)}: ${messageOf(failure)}.`
    return new ConnectionError('broken', message, { cause: failure })
  }
  const { cause, message } = failure
  const fix = UNTRUSTED.test((Object(cause) as NodeJS.ErrnoException).code ?? '')
    ? `Check the certificate authority and server name in ${source}.`
    : `Check that the cluster is running, and that ${source} is the one you mean.`
  return new ConnectionError('unreachable', `Cannot reach the API server at ${server}: ${message}. ${fix}`, { cause })
}
