// Reads an object's Events for `keelson explain`.

import type { KubeObject } from '@keelson/client'
import { type Client, parseDuration } from '@keelson/contracts'
import type { Condition } from '@keelson/patch'
import * as kinds from '@keelson/schema/internal'
import type { HandlerReport } from './report.ts'

export interface Happening {
  readonly time: string
  readonly type: string
  readonly reason: string
  readonly message: string
  readonly count: number
}

/** Returns the Events, oldest first. The list is empty if they may not be read. */
export async function timelineOf(client: Client, { metadata }: KubeObject): Promise<Happening[]> {
  const options = { namespace: metadata.namespace ?? 'default', fieldSelector: `involvedObject.uid=${metadata.uid}` }
  const { items } = await client
    .resource(kinds.Event)
    .list(options)
    .catch(() => ({ items: [] }))
  // Times are whole seconds. Within one, the order of the writes tells.
  return items
    .toSorted((left, right) => Number(left.metadata.resourceVersion) - Number(right.metadata.resourceVersion))
    .map(({ lastTimestamp, eventTime, metadata: own, type = 'Normal', reason = '', message = '', count = 1 }) => ({
      time: lastTimestamp ?? eventTime ?? own.creationTimestamp ?? '',
      type,
      reason,
      message,
      count,
    }))
    .toSorted((left, right) => Date.parse(left.time) - Date.parse(right.time))
}

/**
 * Returns since when a handler has been running, if it is. A call says so at once in its condition, and in an Event once it
 * has run long. That Event also gives the timeout, after which the call cannot be running any more.
 */
export function runningSince(
  { kind, id }: Pick<HandlerReport, 'kind' | 'id'>,
  conditions: readonly Partial<Condition>[],
  timeline: readonly Happening[],
  now: number,
): string | undefined {
  const subject = `The ${kind} handler '${id}' `
  const last = timeline.findLast(
    ({ reason, message }) => /^Handler(Running|Ended)$/.test(reason) && message.startsWith(subject),
  )
  const [, since, timeout = ''] = /since (\S+Z)\. Its timeout is ([\d.a-z]+)\.$/.exec(last?.message ?? '') ?? []
  if (
    since &&
    /^([\d.]+(ms|[smhd]))+$/.test(timeout) &&
    now < Date.parse(since) + parseDuration(timeout, 'The timeout')
  )
    return since
  return conditions.some((condition) => condition?.message === `${subject}is running.`) ? '' : undefined
}
