import type { ChildResult } from '@keelson/apply'
import { pathOf } from '@keelson/apply/internal'
import { KeelsonError } from '@keelson/contracts'
import { internalsOf, loadOperator } from '@keelson/operator'
import { type Preview, previewChildren } from '@keelson/runner'
import { labelOf } from '../cluster.ts'
import { choiceOf, CLUSTER_FLAGS, type Command, defineCommand, MODULE_FLAGS, NAMESPACE_FLAGS } from '../command.ts'
import { colorize, print, printAs, sanitize } from '../output.ts'
import { scopeOf } from '../run-flags.ts'
import { asTree } from '../tree.ts'

const VERBS: Readonly<Record<string, readonly [verb: string, colour: Parameters<typeof colorize>[0]]>> = {
  created: ['create', 'green'],
  updated: ['change', 'yellow'],
  replaced: ['replace', 'red'],
  pruned: ['prune', 'red'],
  failed: ['fail', 'red'],
  spared: ['spare', 'gray'],
  waiting: ['wait', 'gray'],
  unchanged: ['keep', 'gray'],
  held: ['hold', 'gray'],
}

export const plan: Command = defineCommand({
  summary: 'Show what the generate handlers would create, change and prune',
  usage: '[file...]',
  example: 'operator.ts -n shop',
  details:
    'It calls each of them once, and writes nothing: children go through a server dry run, and a write through `client` fails.\n' +
    'Startup handlers do not run. What a handler does to other systems, it does.',
  flags: {
    ...NAMESPACE_FLAGS,
    output: { short: 'o', value: 'format', help: 'text (default), json or yaml' },
    ...MODULE_FLAGS,
    ...CLUSTER_FLAGS,
  },
  async run(files, flags): Promise<void> {
    const format = choiceOf('output', flags.output, ['text', 'json', 'yaml']) ?? 'text'
    const internals = internalsOf(await loadOperator(files, flags.module))
    const found = await previewChildren(internals.wire({ ...scopeOf(flags), logging: { level: 'error' } }))
    // A child may be a Secret, so only the paths that change are shown.
    const previews = found.map(({ results, ...rest }) => ({
      ...rest,
      results: results?.map(({ object: _object, ...result }) => result),
    }))
    await (format === 'text' ? print(textOf(previews)) : printAs(format, previews))
    if (previews.some(({ error, results }) => error ?? results?.some(({ action }) => action === 'failed')))
      throw new KeelsonError('The plan is incomplete, as something in it has failed.')
  },
})

function textOf(previews: readonly Preview[]): string {
  const sections = previews.flatMap(({ object, handler, results = [], error }) => {
    const isQuiet = ({ action }: ChildResult): boolean => action === 'unchanged' || action === 'held'
    // A child that stays as it is shows only as a part of the tree.
    const needed = new Set(results.flatMap(({ dependsOn = [] }) => dependsOn))
    const branches = results.map((result) => ({ ...result, path: pathOf(result) }))
    const shown = results.every(isQuiet)
      ? []
      : branches.filter((one) => !isQuiet(one) || one.dependsOn || needed.has(one.path))
    const lines = asTree(shown).flatMap(({ action, kind, changes = [], error: why, waitsFor, depth, ...metadata }) => {
      const [verb, colour] = VERBS[action] ?? []
      const detail =
        why?.replace(`${labelOf({ kind, metadata })}: `, '') ??
        waitsFor?.replace(`${kind} ${metadata.name} waits`, 'it waits') ??
        changes.join(', ')
      const label = sanitize(labelOf({ kind, metadata }) + (detail && `: ${detail}`))
      return verb && colour ? `${'  '.repeat(depth + 1)}${colorize(colour, verb)} ${label}\n` : []
    })
    if (error !== undefined) lines.push(`  ${colorize('red', 'fail')}: ${sanitize(error)}\n`)
    return lines.length > 0 ? [`${colorize('bold', sanitize(object))}, by ${handler}:\n`, ...lines] : []
  })
  const count = (...actions: string[]): number =>
    previews.flatMap(({ results = [] }) => results).filter(({ action }) => actions.includes(action)).length
  const waiting = count('waiting')
  return `${sections.join('')}${count('created')} to create, ${count('updated', 'replaced')} to change, ${count('pruned')} to prune, ${waiting > 0 ? `${waiting} waiting, ` : ''}${count('unchanged')} unchanged.\n`
}
