// Runs a single watch request, and yields what arrives on it.

import {
  type ApiResource,
  formatDuration,
  onAbort,
  type Query,
  selectionQuery,
  type Status,
  type WatchEvent,
  type WatchOptions,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { ConnectionError } from '../connection-error.ts'
import { malformed } from '../transport/framing.ts'
import { type KindContext, objectOf } from '../verbs/kind.ts'
import { acceptHeader, routeOf } from '../verbs/requests.ts'

export type Frame =
  | WatchEvent<KubeObject>
  | { readonly type: 'BOOKMARK'; readonly object: KubeObject }
  /** The server has accepted the watch. */
  | { readonly type: 'OPEN' }
  /** Nothing arrived within the idle timeout. The connection may be dead, or there may simply be no changes. */
  | { readonly type: 'IDLE' }

export interface ConnectionPlan {
  readonly resource: ApiResource
  readonly options: WatchOptions<KubeObject>
  readonly query: Query
  readonly idleTimeout: number
  readonly signal: AbortSignal
}

/**
 * Opens a watch request and yields its frames in batches, which saves several promises for each event. The iteration ends when the server ends the response, or after an `IDLE`
 * frame. An ERROR event is thrown as an `ApiError`.
 */
export async function* connect(kind: KindContext, plan: ConnectionPlan): AsyncGenerator<Iterable<Frame>> {
  const { resource, options, idleTimeout } = plan
  const route = routeOf(resource, 'watch', { namespace: options.namespace })
  const controller = new AbortController()
  const unlink = onAbort(plan.signal, (reason) => controller.abort(reason))
  const idleError = new ConnectionError(
    'timeout',
    `The watch on ${resource.plural} got no answer within ${formatDuration(idleTimeout)}.`,
  )
  const idle = idleTimer(kind, idleTimeout, () => controller.abort(idleError))
  let isOpen = false

  function frameOf(value: unknown): Frame {
    const { type, object } = Object(value) as { type?: string; object?: unknown }
    if (type === 'ERROR') throw kind.transport.errorFor({ code: 500, ...(object as Partial<Status>) }, route.action)
    if (type !== 'ADDED' && type !== 'MODIFIED' && type !== 'DELETED' && type !== 'BOOKMARK')
      throw malformed('something other than a watch event')
    return { type, object: objectOf(resource, object) }
  }

  try {
    const batches = await kind.transport.stream({
      ...route,
      query: { ...selectionQuery(options), watch: true, allowWatchBookmarks: true, ...plan.query },
      headers: acceptHeader(options.metadataOnly, ''),
      signal: controller.signal,
    })
    isOpen = true
    yield [{ type: 'OPEN' }]
    for await (const values of batches) {
      idle.pause()
      yield Iterator.from(values).map(frameOf)
      idle.restart()
    }
  } catch (error) {
    if (error !== idleError || !isOpen) throw error
    yield [{ type: 'IDLE' }]
  } finally {
    idle.cancel()
    unlink()
    controller.abort()
  }
}

/**
 * A timer for the idle timeout. It counts only the time spent waiting for the server, and is paused while the consumer
 * handles an event. A restart only stores a timestamp, which is cheaper than a new timer for each event.
 */
function idleTimer(
  { clock }: KindContext,
  timeout: number,
  fire: () => void,
): Record<'pause' | 'restart' | 'cancel', () => void> {
  let since: number | undefined = clock.now()
  let cancel = clock.after(timeout, check)
  function check(): void {
    const left = since === undefined ? timeout : Math.min(timeout, since + timeout - clock.now())
    if (left > 0) cancel = clock.after(left, check)
    else fire()
  }
  return { pause: () => (since = undefined), restart: () => (since = clock.now()), cancel: () => cancel() }
}
