// Posts an Event when one of the operator's own writes changes a condition.

import { shownFor } from '@keelson/causation'
import type { Reporting } from '../model/context.ts'
import type { Body, ObjectKey } from '../model/served-kind.ts'
import { posterFor } from './channels.ts'

const MAX_EVENTS = 10

export function reportConditionChanges(
  context: Pick<Reporting, 'events' | 'logger' | 'redact'>,
  { kind }: ObjectKey,
  before: Body,
  after: Body,
): void {
  if (!context.events) return
  const { types, keepsReady } = kind.conditions
  const changed = [...types].flatMap((type) => {
    const [old, now] = [shownFor(before, type), shownFor(after, type)]
    // These two only repeat what Ready says.
    if (!now || (keepsReady && (type === 'Reconciling' || type === 'Stalled'))) return []
    // A timer would otherwise post two Events at every tick.
    const isTick = [old?.reason, now.reason].every((reason) => reason === 'Running' || reason === 'Succeeded')
    return old?.status === now.status && (old.reason === now.reason || isTick) ? [] : now
  })
  for (const { type, status, reason, message } of changed.slice(0, MAX_EVENTS))
    posterFor(context, () => after).normal(
      'ConditionChanged',
      `${type} is ${status}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : '.'}`,
    )
}
