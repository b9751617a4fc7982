// Feeds an index straight from the cache. This uses no worker, so busy handlers cannot make an index fall behind.

import { afterFailure, isIgnored } from '@keelson/causation'
import { KeelsonError, onAbort, sleep } from '@keelson/contracts'
import type { Failures } from '@keelson/progress'
import type { Handler } from '@keelson/registry'
import { attempt, type Ending, failureOf } from '../../invoke/attempt.ts'
import { invokeIndex } from '../../invoke/handler.ts'
import { momentOf, type OperatorContext } from '../../model/context.ts'
import type { IndexStore } from '../../model/index-store.ts'
import { type Body, objectKeyOf, type ServedKind } from '../../model/served-kind.ts'
import { loggerFor } from '../../report/channels.ts'
import { redacted, traceOf } from '../../report/redaction.ts'

/** Resolves when every object of the first listing has been indexed. Rejects if the collection is closed first. */
export async function feedIndex(
  context: Pick<OperatorContext, 'clock' | 'random' | 'logger' | 'redact' | 'stopping'>,
  kind: ServedKind,
  handler: Handler<'index'>,
  store: IndexStore,
): Promise<void> {
  const { clock, stopping } = context
  /** The asynchronous calls and the retries that are under way, by uid. A newer body aborts them. */
  const jobs = new Map<string, AbortController>()
  const unanswered = new Map<string, Promise<unknown>>()
  onAbort(stopping, (reason) => jobs.forEach((job) => job.abort(reason)))

  function index(body: Body, before: Failures = {}): void {
    const { uid } = body.metadata
    const job = new AbortController()
    const { signal } = job
    const failures = { started: new Date(clock.now()).toISOString(), ...before }
    const logger = loggerFor(context, objectKeyOf(kind, body), handler)

    function fail(ending: Exclude<Ending, { type: 'returned' }>): void {
      const failure = failureOf(ending)
      const keeps = isIgnored(failure, handler.policy)
      const message = `The index function failed, so the object's entries are ${keeps ? 'kept as they were' : 'removed'}`
      logger.warn(`${message}: ${redacted(context, failure.message, body)}`, traceOf(ending.thrown, body))
      if (keeps) return
      store.remove(uid)
      const after = afterFailure(failures, failure, handler.policy, momentOf(context))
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
      const [retry, started] = [failures.attempts ?? 0, new Date(failures.started)]
      const { resource, memos } = kind
      const entries = invokeIndex(handler, { resource, body, memo: memos.of(uid), logger, signal, retry, started })
      if (!(entries instanceof Promise)) return store.put(uid, entries)
      jobs.set(uid, job)
      const call = attempt(clock, handler.policy.timeout, signal, async () => {
        const late: unknown = await entries
        if (!signal.aborted) store.put(uid, late)
      })
      onAbort(signal, call.cancelTimeouts)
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
