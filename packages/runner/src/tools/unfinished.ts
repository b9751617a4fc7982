// Lists the work that an idle operator has put off, so that `keelson verify` can skip the time until it is due.

import { approvalOf, describeWaiting, pendingWaitsIn } from '@keelson/causation'
import { readState, RECORD_KINDS, type Work } from '@keelson/progress'
import type { PlannedHandler } from '@keelson/registry'
import type { Manager } from '../manager/manager.ts'
import { type Body, bodyIn, labelOf } from '../model/served-kind.ts'
import type { TrackedObject } from '../model/tracked-object.ts'

export interface Unfinished {
  readonly object: string
  readonly uid: string
  /** As `<kind> <id>`. Undefined if the problem is not a handler's. */
  readonly handler: string | undefined
  readonly state: 'failed' | 'retrying' | 'waiting' | 'requeued' | 'invalid'
  readonly message: string
  /** When it goes on by itself, if that is stored. */
  readonly dueAt?: number | undefined
  /** The entries of the approval annotation that would let it go on. */
  readonly approvals?: readonly string[]
}

export function unfinishedIn(manager: Manager, operator: string): Unfinished[] {
  const objects =
    manager
      .running()
      ?.controllers.kinds()
      .flatMap((served) => served.objects ?? []) ?? []
  return objects.flatMap((object) => unfinishedOn(object, operator))
}

function unfinishedOn(object: TrackedObject, operator: string): Unfinished[] {
  const body = bodyIn(object)
  if (!body) return []
  const about = { object: labelOf(object), uid: body.metadata.uid, handler: undefined }
  const { failedSyncs, message = '' } = object.instance?.problems ?? {}
  if (failedSyncs) return [{ ...about, state: 'retrying', message }]
  const reading = readState(object.kind.storage.read(body), body)
  if (reading.problem !== undefined) return []
  if (reading.state.invalid) return [{ ...about, state: 'invalid', message: reading.state.invalid }]
  return RECORD_KINDS.flatMap((kind) =>
    Object.entries(reading.state[kind]).flatMap(([id, { work }]) =>
      work ? { ...about, handler: `${kind} ${id}`, ...stateOf(work, { body, operator, handler: { kind, id } }) } : [],
    ),
  )
}

function stateOf(
  work: Work,
  site: { readonly body: Body; readonly operator: string; readonly handler: Pick<PlannedHandler, 'kind' | 'id'> },
): Omit<Unfinished, 'object' | 'uid' | 'handler'> {
  const { error: message = 'It asks to be called again.', failed, retryAt } = work
  if (failed) return { state: 'failed', message }
  if (retryAt) return { state: 'retrying', message, dueAt: Date.parse(retryAt) }
  const waits = pendingWaitsIn(work)
  if (waits.length === 0) return { state: 'requeued', message }
  // A timeout is left out, since what the handler waits for may still come.
  const ends = waits.flatMap(([, wait]) => (wait.type === 'sleep' ? wait.deadline : wait.opensAt) ?? [])
  return {
    state: 'waiting',
    message: describeWaiting(site.handler, work) ?? '',
    dueAt: ends.length > 0 ? Math.min(...ends.map((end) => Date.parse(end))) : undefined,
    approvals: waits.flatMap(([id, wait]) => (wait.type === 'approval' ? approvalOf({ ...site, id }, wait) : [])),
  }
}
