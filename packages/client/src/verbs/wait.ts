import {
  ConnectionError,
  formatDuration,
  onAbort,
  parseDuration,
  type ScopedOptions,
  type Target,
} from '@keelson/contracts'
import { type Condition, findCondition, type KubeObject } from '@keelson/patch'
import { watch } from '../watch/watcher.ts'
import type { Kind } from './kind.ts'
import { checkCall, placeOf } from './requests.ts'

type Until = (body: KubeObject | undefined) => unknown

export async function waitFor(
  kind: Kind,
  target: Target,
  until: string | Until,
  options: ScopedOptions = {},
): Promise<KubeObject | undefined> {
  checkCall('waitFor', options)
  const holds = typeof until === 'string' ? conditionIsTrue(until) : until
  const timeout = parseDuration(options.timeout ?? '1m', 'The timeout')
  const resource = await kind.discovery.find(kind.selector)
  const { name, namespace } = placeOf(resource, target, options.namespace)

  const ended = new AbortController()
  const ABSENT = Symbol('the object is absent, as wanted')
  const wanted = typeof until === 'string' ? `become ${until}` : 'meet the condition'
  const late = `The ${resource.kind} '${name}' did not ${wanted} within ${formatDuration(timeout)}.`
  const undo = [
    kind.clock.after(timeout, () => ended.abort(new ConnectionError('timeout', late))),
    onAbort(options.signal, (reason) => ended.abort(reason)),
    onAbort(kind.closed, (reason) => ended.abort(reason)),
  ]
  let body: KubeObject | undefined
  const events = watch(kind, {
    namespace,
    fieldSelector: `metadata.name=${name.replaceAll(/[\\,=]/g, '\\$&')}`,
    signal: ended.signal,
    // An absent object causes no event, so the end of the listing is the only sign of it.
    onState: ({ phase }) => phase === 'listed' && !body && holds(undefined) && ended.abort(ABSENT),
  })
  try {
    for await (const { type, object } of events) {
      body = type === 'DELETED' ? undefined : object
      if (holds(body)) return body
    }
    if (ended.signal.reason === ABSENT) return undefined
    throw ended.signal.reason
  } finally {
    for (const step of undo) step()
  }
}

function conditionIsTrue(type: string): Until {
  return (body) => {
    const status = body?.status as { conditions?: Condition[]; observedGeneration?: number } | undefined
    const condition = findCondition(status?.conditions, type)
    const observed = condition?.observedGeneration ?? status?.observedGeneration ?? Infinity
    return condition?.status === 'True' && observed >= (body?.metadata.generation ?? 0)
  }
}
