// The API requests for Leases. They use raw paths, so that they never wait for discovery.

import { ApiError, type RawRequest, type RawResponse } from '@keelson/contracts'
import { labelOf, type Lease, readLease, type WireLease } from './leases.ts'
import { serverTime } from './time.ts'
import type { PeeringParts } from './types.ts'

export interface LeaseApi {
  /** Lists the Leases that have the peering's label. `now` is the API server's time. */
  list(): Promise<{ leases: Lease[]; now: number }>
  get(name: string): Promise<Lease | undefined>
  create(body: object): Promise<Lease>
  patch(name: string, type: 'merge' | 'json', patch: object): Promise<Lease>
  apply(name: string, body: object): Promise<Lease>
  /** Returns false if the Lease is already gone, or has changed since `version`. */
  remove(name: string, version?: string): Promise<boolean>
}

export function leaseApi(
  { request, clock }: Pick<PeeringParts, 'request' | 'clock'>,
  peering: string,
  namespace: string | undefined,
  timeout: number,
): LeaseApi {
  const base = `/apis/coordination.k8s.io/v1${namespace ? `/namespaces/${namespace}` : ''}/leases`
  const send = (name: string, rest: Omit<RawRequest, 'path'>): Promise<RawResponse> =>
    request({ ...rest, path: name ? `${base}/${name}` : base, timeout })
  const read = ({ body }: RawResponse): Lease => readLease(peering, body as WireLease)
  const patch = (name: string, type: string, body: object, query?: RawRequest['query']): Promise<Lease> =>
    send(name, { method: 'PATCH', headers: { 'content-type': `application/${type}` }, body, query }).then(read)

  return {
    async list(): ReturnType<LeaseApi['list']> {
      const response = await send('', { query: { labelSelector: labelOf(peering) } })
      const { items } = response.body as { items: WireLease[] }
      return { leases: items.map((item) => readLease(peering, item)), now: serverTime(response, clock) }
    },
    get: (name) => send(name, {}).then(read, ignoreCodes(404)),
    create: (body) => send('', { method: 'POST', body }).then(read),
    patch: (name, type, body) => patch(name, `${type}-patch+json`, body),
    apply: (name, body) => patch(name, 'apply-patch+yaml', body, { fieldManager: 'keelson', force: true }),
    remove: async (name, resourceVersion) =>
      (await send(name, { method: 'DELETE', body: { preconditions: { resourceVersion } } }).catch(
        ignoreCodes(404, 409),
      )) !== undefined,
  }
}

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof ApiError && codes.includes(error.code)
}

/** Returns a `catch` callback that ignores API errors with these status codes, and rethrows any other error. */
export function ignoreCodes(...codes: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error
  }
}
