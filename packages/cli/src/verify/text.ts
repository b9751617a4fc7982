// Words the report of `keelson verify`.

import type { Difference, Finding, VerifyReport } from '@keelson/verify'
import { colorize, sanitize } from '../output.ts'

const MAX_DIFFERENCES = 8

/** Returns a command for a POSIX shell. */
export function commandLineOf(
  files: readonly string[],
  flags: Readonly<Record<string, string | number | string[] | undefined>>,
): string {
  const quoted = (word: string): string => (/^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)
  const options = Object.entries(flags).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => [`--${name}`, String(value)]),
  )
  return ['npx', 'keelson', 'verify', ...files, ...options].map(quoted).join(' ')
}

function linesOf({ path, expected, actual }: Difference): string[] {
  const shown = (value: unknown): string =>
    value === undefined ? '(absent)' : JSON.stringify(value).replace(/(?<=^.{300}).+/, '…')
  const named = path[0] === 'outside' ? 1 : 2
  return [
    `${path.slice(0, named).join(' ')} ${path.slice(named).join('.')}`.trim(),
    `  - ${shown(expected)}`,
    `  + ${shown(actual)}`,
  ]
}

function findingText(finding: Finding & { readonly replay: string }, index: number): string {
  const { problem, message, handlers, fault, stage, diff, object, remedy, replay, alsoIn } = finding
  const more = diff.length > MAX_DIFFERENCES ? [`and ${diff.length - MAX_DIFFERENCES} more`] : []
  const rows: [string, readonly string[]][] = [
    ['Handler', [handlers.join(', ') || 'None was called.']],
    object ? ['Object', [JSON.stringify(object)]] : ['Fault', [fault]],
    ['Seen', [`After ${stage}${alsoIn.length > 0 ? `, and in ${alsoIn.length} more of the cases` : ''}.`]],
    ['Diff', [...diff.slice(0, MAX_DIFFERENCES).flatMap(linesOf), ...more]],
    ['Remedy', [remedy]],
    ['Replay', [replay]],
  ]
  const body = rows.flatMap(([label, lines]) =>
    lines.map((line, at) => `   ${(at === 0 ? `${label}:` : '').padEnd(9)}${sanitize(line)}\n`),
  )
  return `${index + 1}. ${colorize('red', problem)}: ${sanitize(message)}\n${body.join('')}\n`
}

export function textOf(report: VerifyReport, findings: readonly (Finding & { readonly replay: string })[]): string {
  const { stages, faults, fuzzed, seed, seconds, uncalled, unreached, masked } = report
  const listing = (heading: string, items: readonly string[]): string =>
    items.length > 0
      ? `${heading}: ${sanitize(items.slice(0, 10).join(', '))}${items.length > 10 ? `, and ${items.length - 10} more` : ''}.\n`
      : ''
  const random = fuzzed > 0 ? ` and ${fuzzed} random objects (seed ${seed})` : ''
  return [
    ...findings.map(findingText),
    listing('The scenario never called', uncalled),
    listing('These differ even without faults, and were not compared', masked),
    listing('These cases did not reach their point', unreached),
    `Tried ${faults} ${faults === 1 ? 'fault' : 'faults'} in ${stages.length} stages${random}, in ${seconds} s.${findings.length === 0 ? ' Nothing was found.' : ''}\n`,
  ].join('')
}
