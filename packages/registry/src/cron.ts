// Cron schedules, through croner.

import { ConfigError, messageOf } from '@keelson/contracts'
import { Cron } from 'croner'

export interface Schedule {
  readonly cron: string
  readonly timeZone: string
}

/** Working out a run costs far more than the rest of a plan, and every plan of an object asks the same question. */
const MAX_REMEMBERED = 50_000
const runs = new Map<string, number>()

/** Returns the first run after `time`. Throws if the schedule is not valid. */
export function nextRunOf({ cron, timeZone }: Schedule, time: number): number {
  const key = `${time} ${timeZone} ${cron}`
  const known = runs.get(key)
  if (known !== undefined) return known
  const pattern = parse(cron, timeZone)
  let next = pattern.nextRun(new Date(time))?.getTime()
  // In the hour that is repeated when the clocks go back, the answer can be a run in the first of the two.
  for (let from = time; next !== undefined && next <= time;)
    next = pattern.nextRun(new Date((from += 60_000)))?.getTime()
  if (next === undefined)
    throw new ConfigError(`The cron expression '${cron}' names a date that never comes. Check its day and month.`)
  if (runs.size >= MAX_REMEMBERED) runs.clear()
  runs.set(key, next)
  return next
}

function parse(cron: string, timeZone: string): Cron {
  try {
    new Date(0).toLocaleString('en', { timeZone })
  } catch {
    throw new ConfigError(`${quoted(timeZone)} is not a time zone. Use a name such as 'Europe/Paris' or 'UTC'.`)
  }
  try {
    // croner would read text with a colon as a single date.
    if (cron.length > 200 || cron.includes(':')) throw new Error('It is no list of fields')
    return new Cron(cron.trim(), { timezone: timeZone, mode: '5-or-6-parts' })
  } catch (error) {
    const why = messageOf(error)
      .replace(/^CronPattern: /, '')
      .replace(/^invalid configuration format.*/, 'it has the wrong number of fields')
      .replace(/\.$/, '')
      .slice(0, 200)
    throw new ConfigError(`${quoted(cron)} is not a cron expression: ${why}. Write five fields, such as '0 2 * * *'.`)
  }
}

const quoted = (text: string): string => `'${text.slice(0, 80)}'`

/** Checks the types of a schedule's parts. `nextRunOf` checks their values. */
export function scheduleOf(cron: unknown, timeZone: unknown, where: string): Schedule {
  const zone = timeZone === undefined || timeZone === '' ? 'UTC' : timeZone
  if (typeof cron === 'string' && typeof zone === 'string') return { cron, timeZone: zone }
  throw new ConfigError(`'cron' and 'timeZone' of ${where} must be strings, such as '0 2 * * *' and 'Europe/Paris'.`)
}
