import { inspect } from 'node:util'
import { closest, distance } from 'fastest-levenshtein'
import { ConfigError } from '../errors/base.ts'

/** Throws a `ConfigError` for an unknown option. Silently ignoring a misspelt `dryRun` would cause a real write. */
export function checkOptions(options: unknown, known: readonly string[], where: string): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new ConfigError(`The options of ${where} must be an object. It takes: ${known.join(', ')}.`)
  }
  for (const key of Object.keys(options)) {
    if (!known.includes(key)) throw new ConfigError(`Unknown option '${key}' in ${where}. ${suggest(key, known)}`)
  }
}

export function checkChoice(value: unknown, choices: readonly string[], what: string): void {
  if (value === undefined || (typeof value === 'string' && choices.includes(value))) return
  throw new ConfigError(`${what} is ${inspect(value)}. Use one of: ${choices.join(', ')}.`)
}

export function checkCount(value: unknown, least: number, what: string): void {
  if (value === undefined || (typeof value === 'number' && Number.isInteger(value) && value >= least)) return
  throw new ConfigError(`${what} is ${inspect(value)}. Use a whole number, ${least} or more.`)
}

/** Returns a sentence that suggests the choice closest to `word`, or that lists all choices if none is close. */
export function suggest(word: string, choices: readonly string[]): string {
  const near = nearest(word, choices)
  return near === undefined ? `The choices are: ${choices.join(', ') || 'none'}.` : `Did you mean '${near}'?`
}

export function nearest(word: string, choices: readonly string[]): string | undefined {
  if (choices.length === 0) return undefined
  const best = closest(word, choices)
  return distance(word.toLowerCase(), best.toLowerCase()) <= Math.max(2, word.length / 3) ? best : undefined
}
