import { KeelsonError } from '@keelson/contracts'
import { internalsOf, loadOperator } from '@keelson/operator'
import { previewTakeover, type TakeoverPreview } from '@keelson/runner'
import { choiceOf, CLUSTER_FLAGS, type Command, defineCommand, MODULE_FLAGS, NAMESPACE_FLAGS } from '../command.ts'
import { print, printAs, sanitize } from '../output.ts'
import { scopeOf } from '../run-flags.ts'

export const checkKopf: Command = defineCommand({
  summary: 'Preview the takeover from a Kopf operator',
  usage: '[file...]',
  example: 'operator.ts -n shop',
  details:
    'It writes nothing, and calls no handler but filters, indexes and logins. Kopf may go on running.\n' +
    'It exits with 1 if an object would be created again or held.',
  flags: {
    ...NAMESPACE_FLAGS,
    output: { short: 'o', value: 'format', help: 'text (default), json or yaml' },
    ...MODULE_FLAGS,
    ...CLUSTER_FLAGS,
  },
  async run(files, flags): Promise<void> {
    const format = choiceOf('output', flags.output, ['text', 'json', 'yaml']) ?? 'text'
    const internals = internalsOf(await loadOperator(files, flags.module))
    const previews = await previewTakeover(internals.wire({ ...scopeOf(flags), logging: { level: 'error' } }))
    await (format === 'text' ? print(textOf(previews)) : printAs(format, previews))
    if (previews.some(({ verdict }) => verdict === 'held' || verdict === 'created again'))
      throw new KeelsonError('Do not take over yet: some objects would be created again or held.')
  },
})

const TOTALS: Readonly<Record<TakeoverPreview['verdict'], string>> = {
  handled: 'handled',
  unfinished: 'unfinished',
  new: 'would be created as new',
  'created again': 'would be created again',
  held: 'would be held',
  ignored: 'matched by no handler',
}

function textOf(previews: readonly TakeoverPreview[]): string {
  const sections = previews.flatMap(({ object, verdict, handlers, failed, strays, reason }) => {
    const listed = (what: string, names: readonly string[]): string[] =>
      names.length > 0 ? [`${what}: ${names.join(', ')}`] : []
    const lines = [
      reason ?? [],
      listed('Would run', handlers),
      listed('Stays failed', failed),
      listed('Records that match no handler', strays),
    ].flat()
    return lines.length > 0 ? [`${object}: ${TOTALS[verdict]}`, ...lines.map((line) => `  ${line}`)] : []
  })
  const totals = Object.entries(TOTALS).map(
    ([verdict, text]) => `${previews.filter((one) => one.verdict === verdict).length} ${text}`,
  )
  return [...sections, `${previews.length} objects: ${totals.join(', ')}.`]
    .map((line) => `${sanitize(line)}\n`)
    .join('')
}
