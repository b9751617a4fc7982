// Reads what a request through the fault proxy is about. No I/O.

import type { ProxiedRequest } from '@keelson/control-plane'

/** These are the operator's own plumbing, or store nothing, so they are neither compared nor points for faults. */
const IGNORED = /^(events|leases|customresourcedefinitions|\w+webhookconfigurations|\w+reviews)$/

export interface Addressed {
  readonly apiVersion: string
  readonly plural: string
  /** The object's name and its subresource, if the path has them. */
  readonly rest: readonly string[]
}

export function addressOf({ path }: Pick<ProxiedRequest, 'path'>): Addressed | undefined {
  const [, core, grouped, tail = ''] = /^\/(?:api\/(v1)|apis\/([^/]+\/[^/]+))\/(.+)$/.exec(path) ?? []
  const [plural = '', ...rest] = tail.replace(/^namespaces\/[^/]+\/(?!status$|finalize$)/, '').split('/')
  const apiVersion = core ?? grouped
  return apiVersion && !IGNORED.test(plural) ? { apiVersion, plural, rest } : undefined
}

export function isWrite(request: ProxiedRequest): boolean {
  return request.kind === 'write' && !request.query.has('dryRun') && addressOf(request) !== undefined
}

export function describeWrite(request: ProxiedRequest): string {
  const { plural, rest = [] } = addressOf(request) ?? {}
  const what = request.body.includes('keelson-state') ? ", with the operator's stored state" : ''
  return `${request.method} ${[plural, ...rest].join('/')}${what}`
}
