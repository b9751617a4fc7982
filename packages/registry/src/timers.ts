// Checks the options that say when a timer runs.

import { checkChoice, ConfigError } from '@keelson/contracts'
import { callOption } from './call-option.ts'
import type { ObjectContext } from './contexts.ts'
import { nextRunOf, type Schedule, scheduleOf } from './cron.ts'
import { durationOf, flagOf, type Options } from './options.ts'

export interface Timing {
  /** Returns undefined if the timer has no interval on this object. Throws if the object gives a bad one. */
  readonly intervalOf: (context: ObjectContext) => number | undefined
  /** Undefined unless the timer has `cron`. The function returns undefined for an object without a schedule. */
  readonly scheduleOf: ((context: ObjectContext) => Schedule | undefined) | undefined
  readonly hasInterval: boolean
  /** The interval, if it is the same for every object. */
  readonly fixedInterval: number | undefined
  readonly skipsMissed: boolean
  readonly idle: number | undefined
  readonly sharp: boolean
  readonly durable: boolean
}

export const TIMER_OPTIONS = ['interval', 'cron', 'timeZone', 'missed', 'sharp', 'idle', 'durable']

export function timingOf(options: Options, where: string): Timing {
  const { id, cron, timeZone, missed, interval } = options
  const sharp = flagOf(options, 'sharp', where)
  if (sharp && interval === undefined) throw new ConfigError(`'sharp' of ${where} needs an 'interval'. Add one.`)
  const others = cron === undefined ? ['timeZone', 'missed'] : ['interval', 'initialDelay']
  const clash =
    others.find((name) => options[name] !== undefined) ??
    (cron !== undefined && options.durable === false ? 'durable' : undefined)
  if (clash)
    throw new ConfigError(
      `'${clash}' of ${where} ${cron === undefined ? "needs 'cron'. Add that" : "cannot go with 'cron'. Remove one"}.`,
    )
  checkChoice(missed, ['run-once', 'skip'], `'missed' of ${where}`)
  const valueOf = (name: string, context: ObjectContext): unknown => {
    const given = options[name]
    return typeof given === 'function'
      ? callOption({ kind: 'timer', id }, `'${name}'`, () => (given as (object: ObjectContext) => unknown)(context))
      : given
  }
  // What does not depend on the object is checked now.
  const fixed = typeof interval === 'function' ? undefined : durationOf(options, 'interval', where)
  if (cron !== undefined)
    nextRunOf(
      scheduleOf(
        typeof cron === 'function' ? '@daily' : cron,
        typeof timeZone === 'function' ? undefined : timeZone,
        where,
      ),
      0,
    )
  return {
    sharp,
    hasInterval: interval !== undefined,
    fixedInterval: fixed,
    skipsMissed: missed === 'skip',
    idle: durationOf(options, 'idle', where),
    durable: flagOf(options, 'durable', where, cron !== undefined),
    intervalOf: (context) =>
      fixed ?? durationOf({ id, interval: valueOf('interval', context) ?? undefined }, 'interval', where),
    scheduleOf:
      cron === undefined
        ? undefined
        : (context) => {
            const expression = valueOf('cron', context) ?? ''
            return expression === ''
              ? undefined
              : scheduleOf(expression, valueOf('timeZone', context) ?? undefined, where)
          },
  }
}
