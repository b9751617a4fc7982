import { createInterface } from 'node:readline'
import { finalizerOf } from '@keelson/causation'
import { ApiError, type ApiResource, type Client, describeResource, KeelsonError, messageOf } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { type JsonObject, type KubeObject, splitPatch } from '@keelson/patch'
import { livingReplicas, peeringSettingsOf } from '@keelson/peering'
import { isStateAnnotation, MARKER, STATUS_MEMBER } from '@keelson/progress'
import { labelOf, withClient } from '../cluster.ts'
import { CLUSTER_FLAGS, type Command, defineCommand, type Values } from '../command.ts'
import { ADMISSION_KINDS } from '../manifests/needs.ts'
import { print, safe, warn } from '../output.ts'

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
  yes: { short: 'y', help: 'Do not ask', isDeliberate: true },
  force: { help: 'Go on though a replica seems to be running', isDeliberate: true },
  ...CLUSTER_FLAGS,
} as const

interface Find {
  readonly text: string
  readonly remove: () => Promise<unknown>
}

export const release: Command = defineCommand({
  summary: "Remove an uninstalled operator's finalizers and state",
  usage: '<name>',
  example: 'databases.example.com',
  details:
    'It shows what it will touch, and asks. No delete handler runs, so what those would clean up stays, and so do children.',
  flags: FLAGS,
  run: ([name = ''], flags) => withClient(flags, (client) => releaseAll(client, peeringSettingsOf(name).name, flags)),
})

async function releaseAll(client: Client, operator: string, flags: Values<typeof FLAGS>): Promise<void> {
  const living = flags.force || flags['dry-run'] ? [] : await livingReplicas(client, operator)
  if (living.length > 0)
    throw new KeelsonError(
      `${operator} is running on ${living.join(', ')}, and would handle every object as new. Stop it first, or pass --force.`,
    )
  const failures: string[] = []
  const isWhole = !flags.namespace && !flags.kind
  // They would block the writes, with nobody to answer them.
  const finds = isWhole ? await configurationsOf(client, operator) : []
  for (const resource of await kindsToSearch(client, flags)) {
    for (const namespace of flags.namespace ?? [undefined]) {
      await search(client, operator, resource, namespace).then(
        (found) => finds.push(...found),
        (error: unknown) => failures.push(messageOf(error)),
      )
    }
  }
  for (const failure of failures) warn(failure)
  await print(
    finds.length > 0 ? finds.map(({ text }) => `${safe(text)}\n`).join('') : `Nothing of ${operator} was found.\n`,
  )
  if (finds.length > 0 && !flags['dry-run']) {
    if (!flags.yes && !(await confirm(`Remove that from ${finds.length} objects on ${client.server}? [y/N] `)))
      throw new KeelsonError('Nothing was changed. Answer y, or pass --yes.')
    let released = 0
    for (const { remove } of finds)
      await remove().then(
        () => released++,
        (error: unknown) => (warn(messageOf(error)), failures.push('')),
      )
    await print(`Released ${released} of ${finds.length} objects.\n`)
  }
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

async function configurationsOf(client: Client, operator: string): Promise<Find[]> {
  const finds: Find[] = []
  for (const kind of Object.values(ADMISSION_KINDS)) {
    const api = client.resource({ group: 'admissionregistration.k8s.io', kind })
    const items = await api.list().then(
      (list) => list.items,
      () => [],
    )
    for (const body of items.filter(({ metadata }) => metadata.annotations?.[`${operator}/installation`]))
      finds.push({
        text: `${labelOf(body)}: all of it`,
        remove: () => api.delete(body, { preconditions: { uid: body.metadata.uid }, ignoreNotFound: true }),
      })
  }
  return finds
}

/** What is the operator's on a body, and the merge patch that removes it. */
function leftoversOn(operator: string, body: KubeObject): { what: string[]; patch: JsonObject } {
  const { annotations = {}, finalizers = [] } = body.metadata
  const isState = (key: string): boolean => isStateAnnotation(key) && key.startsWith(`${operator}/keelson-state.`)
  const keys = Object.keys(annotations).filter(
    (key) => isState(key) || (key === `${operator}/${MARKER.name}` && annotations[key] === MARKER.value),
  )
  const isHeld = finalizers.includes(finalizerOf(operator))
  const isInStatus = valueAt(body, ['status', STATUS_MEMBER, operator]) !== undefined
  const metadata = {
    ...(keys.length > 0 && { annotations: Object.fromEntries(keys.map((key) => [key, null])) }),
    ...(isHeld && { finalizers: finalizers.filter((name) => name !== finalizerOf(operator)) }),
  }
  return {
    what: [isHeld ? 'finalizer' : [], keys.some(isState) || isInStatus ? 'state' : []].flat(),
    patch: {
      ...(Object.keys(metadata).length > 0 && { metadata }),
      ...(isInStatus && { status: { [STATUS_MEMBER]: { [operator]: null } } }),
    },
  }
}

async function search(
  client: Client,
  operator: string,
  resource: ApiResource,
  namespace: string | undefined,
): Promise<Find[]> {
  const api = client.resource({ apiVersion: resource.apiVersion, plural: resource.plural })
  const statusSubresource = resource.subresources.includes('status')

  async function remove({ name, namespace: home, uid }: KubeObject['metadata'], tries = 5): Promise<void> {
    try {
      // The status goes first, as removing the finalizer can end the object.
      for (const part of ['status', 'object'] as const) {
        const live = await api.find(name, { namespace: home })
        const patch =
          live?.metadata.uid === uid && splitPatch(leftoversOn(operator, live).patch, { statusSubresource })[part]
        if (!patch) continue
        const metadata = {
          ...(patch.metadata as JsonObject | undefined),
          resourceVersion: live.metadata.resourceVersion,
        }
        await (part === 'status' ? api.subresource('status') : api).patch(live, { ...patch, metadata })
      }
    } catch (error) {
      if (!(error instanceof ApiError && (error.isConflict || error.isNotFound)) || tries === 1) throw error
      await remove({ name, namespace: home, uid, resourceVersion: '' }, tries - 1)
    }
  }

  const finds: Find[] = []
  // Only a custom resource can hold state in its status.
  for await (const body of api.iterate({ namespace, metadataOnly: !resource.group.includes('.') })) {
    const { what } = leftoversOn(operator, body)
    const { metadata } = body
    const fate =
      metadata.deletionTimestamp && what.includes('finalizer')
        ? ' (it is being deleted, and goes without its cleanup)'
        : ''
    if (what.length > 0)
      finds.push({
        text: `${labelOf({ kind: resource.kind, metadata })}: ${what.join(' and ')}${fate}`,
        remove: () => remove(metadata),
      })
  }
  return finds
}

async function confirm(question: string): Promise<boolean> {
  process.stderr.write(question)
  for await (const line of createInterface({ input: process.stdin })) return /^y(es)?$/i.test(line.trim())
  process.stderr.write('\n')
  return false
}
