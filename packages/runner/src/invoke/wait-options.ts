// Checks what a handler passes to its waits.

import type { WaitRequest } from '@keelson/causation'
import {
  checkOptions,
  ConfigError,
  type Duration,
  namedSelectorOf,
  parseWait,
  type ResourceRef,
  type ResourceSelector,
} from '@keelson/contracts'
import { durationOf, scheduleOf, type UntilOptions } from '@keelson/registry'

type Options = Readonly<Record<string, unknown>> & { readonly id: string }

function checked(id: string, options: unknown, names: readonly string[]): [Options, string] {
  checkOptions(options, [...names, 'timeout'], `the wait '${id}'`)
  return [{ ...(options as object), id }, `the wait '${id}'`]
}

export function sleepRequest(id: string, duration: Duration): WaitRequest {
  return { type: 'sleep', duration: parseWait(duration, `The duration of the wait '${id}'`) }
}

export function approvalRequest(id: string, given: unknown = {}): WaitRequest {
  const [options, where] = checked(id, given, [])
  return { type: 'approval', timeout: durationOf(options, 'timeout', where) }
}

export function windowRequest(id: string, given: unknown): WaitRequest {
  const [options, where] = checked(id, given, ['cron', 'lasts', 'timeZone'])
  const lasts = durationOf(options, 'lasts', where)
  if (lasts === undefined)
    throw new ConfigError(`There is no 'lasts' for ${where}. Say how long the window stays open, as in '2h'.`)
  return {
    type: 'window',
    lasts,
    schedule: scheduleOf(options.cron, options.timeZone, where),
    timeout: durationOf(options, 'timeout', where),
  }
}

/** The object that a `wait.until` waits for. */
export interface AwaitedObject {
  readonly selector: ResourceSelector
  readonly name: string
  readonly namespace: string | undefined
}

export function untilRequest(
  id: string,
  given: unknown,
  check: unknown,
  home: string | undefined,
): AwaitedObject & { readonly timeout: number | undefined } {
  const [options, where] = checked(id, given, ['resource', 'name', 'namespace'])
  const { resource, name, namespace = home } = given as UntilOptions<ResourceRef<unknown>>
  if (!resource || typeof name !== 'string' || name === '' || typeof check !== 'function')
    throw new ConfigError(`Write ${where} as wait.until(id, { resource, name }, (object) => ...).`)
  return { selector: namedSelectorOf(resource), name, namespace, timeout: durationOf(options, 'timeout', where) }
}
