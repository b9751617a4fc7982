import {
  ConfigError,
  formatDuration,
  onAbort,
  parseDuration,
  type ScopedOptions,
  type Target,
} from '@keelson/contracts'
import { type Condition, findCondition, type KubeObject } from '@keelson/patch'
import { ConnectionError } from '../connection-error.ts'
import { watch } from '../watch/watcher.ts'
import { type KindContext, resourceOf } from './kind.ts'
import { addressOf, checkCall } from './requests.ts'

type Until = (body: KubeObject | undefined) => unknown

export async function waitFor(
  kind: KindContext,
  target: Target,
  until: string | Until,
  options: ScopedOptions = {},
): Promise<KubeObject | undefined> {
  checkCall('waitFor', options)
  const holds = typeof until === 'string' ? conditionIsTrue(until) : synchronous(until)
  const timeout = parseDuration(options.timeout ?? '1m', 'The timeout')
  const resource = await resourceOf(kind, options)
  const { name, namespace } = addressOf(resource, target, options.namespace)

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
    // An object that does not exist causes no event, so its absence shows only when the list has finished.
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

/** Wraps a predicate so that it throws if it is async. A promise is truthy, and so would end the wait at once. */
function synchronous(until: Until): Until {
  const misuse = (): ConfigError =>
    new ConfigError("waitFor needs a condition's type, or a function that is not async.")
  if (typeof until !== 'function') throw misuse()
  return (body) => {
    const result = until(body)
    if (!(result instanceof Promise)) return result
    result.catch(() => {})
    throw misuse()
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
