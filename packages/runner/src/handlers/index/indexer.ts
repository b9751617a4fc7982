// Feeds indexes straight from the cache. That takes no worker, so no limit on those can hold it up.

import { afterFailure, isIgnored, redact } from '@keelson/causation'
import { KeelsonError, onAbort, sleep, type SpecResult } from '@keelson/contracts'
import type { Failures } from '@keelson/progress'
import { type Handler, matchesObject } from '@keelson/registry'
import { attempt, type Ending, failureOf } from '../../invoke/attempt.ts'
import { memoFor, objectContext, parseSpec } from '../../invoke/context.ts'
import { type Body, loggerFor, objectKeyOf, type ServedKind, type OperatorContext } from '../../model/context.ts'
import type { IndexStore } from '../../model/index-store.ts'
import { traceOf } from '../../report/outcomes.ts'

/** Resolves when every object of the first listing has been indexed. Rejects if the collection is closed first. */
export async function feedIndex(
  context: OperatorContext,
  kind: ServedKind,
  handler: Handler<'index'>,
  store: IndexStore,
): Promise<void> {
  const { clock, stopping } = context
  /** By uid: the asynchronous calls and the retries that are under way. A newer body ends them. */
  const jobs = new Map<string, AbortController>()
  const unanswered = new Map<string, Promise<unknown>>()
  onAbort(stopping, (reason) => jobs.forEach((job) => job.abort(reason)))

  function index(body: Body, before: Failures = {}): void {
    const { uid } = body.metadata
    const job = new AbortController()
    const { signal } = job
    const failures = { started: new Date(clock.now()).toISOString(), ...before }
    const logger = loggerFor(context, objectKeyOf(kind, body), handler)
    const memo = memoFor(context, kind, uid)

    function entriesFor(parsed: SpecResult): unknown {
      if (parsed.problem !== undefined) throw new KeelsonError(`The spec does not fit its schema: ${parsed.problem}`)
      const object = objectContext(kind, body, parsed, memo)
      if (!matchesObject(handler, object)) return {}
      return handler.run({
        ...object,
        logger,
        signal,
        retry: failures.attempts ?? 0,
        started: new Date(failures.started),
      })
    }

    function fail(ending: Exclude<Ending, { type: 'returned' }>): void {
      const failure = failureOf(ending)
      const keeps = isIgnored(failure, handler.policy)
      const message = `The index function failed, so the object's entries are ${keeps ? 'kept as they were' : 'removed'}`
      logger.warn(`${message}: ${redact(failure.message, body)}`, traceOf(ending.thrown, body))
      if (keeps) return
      store.remove(uid)
      const after = afterFailure(failures, failure, handler.policy, { now: clock.now(), random: Math.random() })
      if (!after.retryAt || stopping.aborted) return
      const wait = new AbortController()
      jobs.set(uid, wait)
      sleep(clock, Date.parse(after.retryAt) - clock.now(), wait.signal).then(
        () => index(body, after),
        () => {},
      )
    }

    jobs.delete(uid)
    try {
      const parsed = parseSpec(handler.typed, body)
      const entries = parsed instanceof Promise ? parsed.then(entriesFor) : entriesFor(parsed)
      if (!(entries instanceof Promise)) return store.put(uid, entries)
      jobs.set(uid, job)
      const call = attempt(clock, handler.policy.timeout, signal, async () => {
        const late: unknown = await entries
        if (!signal.aborted) store.put(uid, late)
      })
      onAbort(signal, call.forget)
      const answer = Promise.race([
        call.ending,
        new Promise<undefined>((resolve) => onAbort(signal, () => resolve(undefined))),
      ])
      unanswered.set(uid, answer)
      void answer.then((ending) => {
        if (unanswered.get(uid) === answer) unanswered.delete(uid)
        if (!ending || signal.aborted) return
        jobs.delete(uid)
        if (ending.type === 'timeout') job.abort(ending.thrown)
        if (ending.type !== 'returned') fail(ending)
      })
    } catch (thrown) {
      fail({ type: 'threw', thrown })
    }
  }

  kind.objects.subscribe(({ before, after }) => {
    const uid = (after ?? before)?.metadata.uid ?? ''
    jobs.get(uid)?.abort(new KeelsonError('The object has changed.'))
    jobs.delete(uid)
    if (!after) store.remove(uid)
    else if (!stopping.aborted) index(after)
  })
  await kind.objects.synced()
  await Promise.all(
    [...unanswered.keys()].map(async (uid) => {
      while (unanswered.has(uid)) await unanswered.get(uid)
    }),
  )
}
