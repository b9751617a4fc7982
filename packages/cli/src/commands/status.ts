import type { Client } from '@keelson/contracts'
import { type Concern, concernsOf } from '../attention.ts'
import { labelOf, withClient } from '../cluster.ts'
import { choiceOf, CLUSTER_FLAGS, type Command, defineCommand, UsageError, type Values } from '../command.ts'
import { print, printAs, sanitize } from '../output.ts'
import { searchObjects } from '../search.ts'

interface Row extends Concern {
  readonly kind: string
  readonly namespace: string | undefined
  readonly name: string
  /** What else needs attention on the same object. */
  readonly others: readonly Concern[]
}

const FLAGS = {
  namespace: {
    short: 'n',
    value: 'name',
    multiple: true,
    help: "Default: the kubeconfig's; repeatable",
    excludes: ['all-namespaces'],
  },
  'all-namespaces': { short: 'A', help: 'The whole cluster' },
  kind: { value: 'name', multiple: true, help: 'Only this kind; repeatable' },
  output: { short: 'o', value: 'format', help: 'text (default), json or yaml' },
  ...CLUSTER_FLAGS,
} as const

export const status: Command = defineCommand({
  summary: 'List the objects that are failing, waiting, paused or stuck in deletion',
  usage: '',
  example: '-A',
  details: 'It searches every kind that you may list, cluster-scoped ones included, and writes nothing.',
  flags: FLAGS,
  async run(args, flags): Promise<void> {
    if (args.length > 0) throw new UsageError('status takes no object. For one object, use keelson explain.')
    const format = choiceOf('output', flags.output, ['text', 'json', 'yaml']) ?? 'text'
    const now = Date.now()
    const rows = await withClient(flags, (client) => search(client, flags, now))
    await (format === 'text' ? print(textOf(rows, now)) : printAs(format, rows))
  },
})

async function search(client: Client, flags: Values<typeof FLAGS>, now: number): Promise<Row[]> {
  const namespaces: (string | undefined)[] = flags['all-namespaces']
    ? [undefined]
    : [...new Set(flags.namespace?.flatMap((list) => list.split(',')) ?? [client.defaultNamespace])]
  if (namespaces.includes('')) throw new UsageError('A value of --namespace is empty. Name a namespace, or pass -A.')
  const rows: Row[] = []
  for await (const { resource, body } of searchObjects(client, { namespaces, kinds: flags.kind })) {
    const [first, ...others] = concernsOf(resource, body, now)
    const { namespace, name } = body.metadata
    if (first) rows.push({ kind: resource.kind, namespace, name, ...first, others })
  }
  return rows
}

/** Gives only the largest unit, as kubectl does for an age. */
function ageOf(since: string | undefined, now: number): string {
  const seconds = Math.max(0, (now - Date.parse(since ?? '')) / 1000)
  const [size, unit] = (
    [
      [86_400, 'd'],
      [3600, 'h'],
      [60, 'm'],
    ] as const
  ).find(([least]) => seconds >= 2 * least) ?? [1, 's']
  return Number.isNaN(seconds) ? '-' : `${Math.floor(seconds / size)}${unit}`
}

function textOf(rows: readonly Row[], now: number): string {
  if (rows.length === 0) return 'No object needs attention.\n'
  const table = [
    ['OBJECT', 'STATE', 'FOR', 'HANDLER', 'WHY'],
    ...rows.map(({ kind, state, since, handler = '-', message, others, ...metadata }) =>
      [
        labelOf({ kind, metadata }),
        state,
        ageOf(since, now),
        handler,
        `${message}${others.length > 0 ? ` (and ${others.length} more)` : ''}`,
      ].map((cell) => sanitize(String(cell))),
    ),
  ]
  const widths = [0, 1, 2, 3].map((column) =>
    table.reduce((most, cells) => Math.max(most, cells[column]?.length ?? 0), 0),
  )
  return table.map((cells) => `${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}\n`).join('')
}
