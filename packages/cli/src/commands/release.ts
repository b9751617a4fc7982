import { createInterface } from 'node:readline'
import { type ApiResource, type Client, describeResource, KeelsonError, messageOf } from '@keelson/contracts'
import { livingReplicas, peeringSettingsOf } from '@keelson/peering'
import { withClient } from '../cluster.ts'
import { CLUSTER_FLAGS, type Command, defineCommand, UsageError, type Values } from '../command.ts'
import { configurationsOf, searchAnyVersion } from '../leftovers.ts'
import { print, sanitize, warn } from '../output.ts'
import { kopfFor, TO_KOPF_FLAGS } from '../to-kopf.ts'

const FLAGS = {
  namespace: {
    short: 'n',
    value: 'name',
    multiple: true,
    help: 'Only there; repeatable',
    excludes: ['all-namespaces'],
  },
  'all-namespaces': { short: 'A', help: 'The whole cluster, which is the default' },
  kind: { value: 'name', multiple: true, help: 'Only this kind; repeatable' },
  'dry-run': { help: 'Only show what it would touch' },
  yes: { short: 'y', help: 'Do not ask', isCommandLineOnly: true },
  force: { help: 'Go on though a replica seems to be running', isCommandLineOnly: true },
  ...TO_KOPF_FLAGS,
  ...CLUSTER_FLAGS,
} as const

export const release: Command = defineCommand({
  summary: "Remove an uninstalled operator's finalizers and state",
  usage: '<name>',
  example: 'databases.example.com',
  details:
    'It shows what it will touch, and asks. No delete handler runs, so what those would clean up stays, and so do children.\nWith --to-kopf, a Kopf operator goes on where this one has stopped.',
  flags: FLAGS,
  run: ([name = ''], flags) => withClient(flags, (client) => releaseAll(client, peeringSettingsOf(name).name, flags)),
})

async function releaseAll(client: Client, operator: string, flags: Values<typeof FLAGS>): Promise<void> {
  const living = flags.force || flags['dry-run'] ? [] : await livingReplicas(client, operator)
  if (living.length > 0)
    throw new KeelsonError(
      `${operator} is running on ${living.join(', ')}, and would handle every object as new. Stop it first, or pass --force.`,
    )
  const namespaces = flags.namespace && [...new Set(flags.namespace.flatMap((list) => list.split(',')))]
  if (namespaces?.includes('')) throw new UsageError('A value of --namespace is empty. Name a namespace, or pass -A.')
  for (const name of namespaces ?? []) {
    const isKnown = await client
      .resource('v1/namespaces')
      .find(name)
      .catch(() => true)
    if (!isKnown) throw new KeelsonError(`There is no namespace '${name}'. Name one that exists, and no pattern.`)
  }
  const unused = Object.keys(TO_KOPF_FLAGS).find((name) => flags[name as keyof typeof TO_KOPF_FLAGS] !== undefined)
  if (unused && !flags['to-kopf']) throw new UsageError(`--${unused} has no effect without --to-kopf.`)
  const successor = flags['to-kopf'] ? await kopfFor(operator, flags) : undefined
  if (successor) await print(`${sanitize(successor.description)}\n`)

  const failures: string[] = []
  const isWhole = !flags.namespace && !flags.kind
  // Webhook configurations are removed first. With no operator to answer them, they would block the other writes.
  const leftovers = isWhole ? await configurationsOf(client, operator) : []
  for (const resource of await kindsToSearch(client, flags)) {
    for (const namespace of namespaces ?? [undefined]) {
      await searchAnyVersion(client, { operator, successor }, resource, namespace).then(
        (found) => leftovers.push(...found),
        (error: unknown) => failures.push(messageOf(error)),
      )
    }
  }
  for (const failure of failures) warn(failure)
  await print(
    leftovers.length > 0
      ? leftovers.map(({ text }) => `${sanitize(text)}\n`).join('')
      : `Nothing of ${operator} was found.\n`,
  )
  const removals = leftovers.flatMap(({ remove }) => remove ?? [])
  if (removals.length > 0 && !flags['dry-run']) {
    if (
      !flags.yes &&
      !(await confirm(
        `${successor ? 'Hand back to Kopf' : 'Remove that from'} ${removals.length} objects on ${client.server}? [y/N] `,
      ))
    )
      throw new KeelsonError('Nothing was changed. Answer y, or pass --yes.')
    let released = 0
    for (const remove of removals)
      await remove().then(
        () => released++,
        (error: unknown) => (warn(messageOf(error)), failures.push('')),
      )
    await print(`Released ${released} of ${leftovers.length} objects.\n`)
  }
  if (removals.length < leftovers.length)
    throw new KeelsonError('Some objects cannot be handed back yet, as said above.')
  if (failures.length > 0)
    throw new KeelsonError(
      'Something may be left, as the requests above have failed. Mend that, or narrow the search with --kind.',
    )
}

async function kindsToSearch({ discovery }: Client, { kind, namespace }: Values<typeof FLAGS>): Promise<ApiResource[]> {
  const kinds = kind ? await Promise.all(kind.map((name) => discovery.find(name))) : await discovery.search({})
  return kinds.filter(
    (resource) =>
      ['list', 'patch'].every((verb) => resource.verbs.includes(verb)) &&
      (resource.namespaced || !namespace) &&
      describeResource(resource) !== 'events.events.k8s.io',
  )
}

async function confirm(question: string): Promise<boolean> {
  process.stderr.write(question)
  for await (const line of createInterface({ input: process.stdin })) return /^y(es)?$/i.test(line.trim())
  process.stderr.write('\n')
  return false
}
