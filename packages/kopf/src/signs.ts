// Looks for signs that Kopf has handled an object although the options found no record of it, and names the option that
// would.

import { finalizerOf, type HandledObject } from '@keelson/causation'
import { valueAt } from '@keelson/diff'
import { isJsonObject } from '@keelson/patch'
import { entriesOf } from '@keelson/patch/internal'
import { entryOf, MARKER, type State } from '@keelson/progress'
import { ofKind } from '@keelson/registry'
import { DEFAULT_FINALIZER, DEFAULT_PREFIX, LAST_HANDLED, type StorageLayout } from './options.ts'
import { type Body, isOfDeployment, isRecord, straysOn } from './stored.ts'

/** `found` is the state that the options have found, if any. Returns undefined if the object is surely new to Kopf. */
export function doubtAbout(layout: StorageLayout, object: HandledObject, found: State | undefined): string | undefined {
  const { body, handlers } = object
  if (found?.created) return undefined
  const unrecorded = ofKind(handlers, 'create').filter(({ id }) => !entryOf(found?.create, id))
  const strays = straysOn(layout, object).filter(({ isOfCreation }) => isOfCreation)
  if (strays.length > 0 && unrecorded.length > 0)
    return `Kopf has begun to create it under handler ids that this operator lacks: ${strays.map(({ name }) => name).join(', ')}. Put Kopf's id in the option 'formerly' of the handler that takes over`
  if (found) return undefined
  const sign = inAnnotations(layout, body) ?? inStatus(layout, body)
  if (sign) return sign
  const finalizer = body.metadata.finalizers?.find(
    (name) =>
      name === layout.finalizer || (name === DEFAULT_FINALIZER && !layout.otherPrefixes.includes(DEFAULT_PREFIX)),
  )
  return (
    finalizer &&
    `It has Kopf's finalizer ${finalizer}, and no record. If Kopf kept its state in the status, check fromKopf's 'storage', and that the CRD still has that field. If Kopf stopped before it created the object, remove the finalizer`
  )
}

/** Says so if Kopf holds the object with a finalizer that the options do not name, and that nobody would remove. */
export function unknownFinalizerOn(layout: StorageLayout, { body, operator }: HandledObject): string | undefined {
  const { finalizers = [] } = body.metadata
  if (finalizers.includes(layout.finalizer)) return undefined
  const prefixes = [...layout.prefixes.progress, ...layout.prefixes.lastHandled]
  const isKopfs = (name: string): boolean =>
    entriesOf(body).some(
      ({ manager, fieldsV1 }) => manager === 'kopf' && valueAt(fieldsV1, ['f:metadata', 'f:finalizers', `v:"${name}"`]),
    )
  // A finalizer that Kopf has added under another prefix may be a second operator's.
  const hasSecond = layout.otherPrefixes.length > 0
  const name = finalizers.find(
    (one) =>
      one !== finalizerOf(operator) && isKopfs(one) && (!hasSecond || prefixes.includes(one.split('/')[0] ?? '')),
  )
  return (
    name &&
    `Kopf has added the finalizer ${name}, which nobody would remove. Pass fromKopf({ finalizer: '${name}' }). If it is another Kopf operator's, put that operator's prefix in ignorePrefixes`
  )
}

const otherwise = (prefix: string): string =>
  `If it belongs to another Kopf operator, pass ignorePrefixes: ['${prefix}']`

function inAnnotations(layout: StorageLayout, body: Body): string | undefined {
  const all = Object.entries(body.metadata.annotations ?? {}).flatMap(([key, value]) => {
    const [prefix = '', name = ''] = key.split('/')
    // A Deployment's annotations are copied onto its ReplicaSets, and say nothing about those.
    const isOwn = !isOfDeployment(body) || key.endsWith('-ofDRS')
    return isOwn && !layout.otherPrefixes.includes(prefix)
      ? { key, prefix, name: name.replace(/-ofDRS$/, ''), value }
      : []
  })
  const isKopfs = (prefix: string): boolean =>
    prefix.startsWith('kopf.') || body.metadata.annotations?.[`${prefix}/${MARKER.name}`] === 'yes'
  const essence = all.find(
    ({ prefix, name, value }) =>
      value.startsWith('{') && (name === LAST_HANDLED || (isKopfs(prefix) && value.endsWith('}\n'))),
  )
  const record = all.find(
    ({ prefix, value }) => isKopfs(prefix) && isRecord(value) && !layout.prefixes.progress.includes(prefix),
  )
  const sign = essence ?? record
  if (!sign) {
    const marker = all.find(({ name, value }) => name === MARKER.name && value === 'yes')
    return marker && !inStatus(layout, body)
      ? `It has Kopf's annotation ${marker.key}, and no record. Check fromKopf's 'prefix' and 'storage', and that the CRD keeps what Kopf stored in the status. ${otherwise(marker.prefix)}`
      : undefined
  }
  const [lastHandled, progress] = [
    essence?.prefix ?? sign.prefix,
    record?.prefix ?? all.find(({ name, value }) => name === MARKER.name && value === 'yes')?.prefix ?? sign.prefix,
  ]
  const prefix =
    lastHandled === progress ? `'${progress}'` : `{ progress: '${progress}', lastHandled: '${lastHandled}' }`
  const key = essence && essence.name !== LAST_HANDLED ? `, storage: { key: '${essence.name}' }` : ''
  return `It has Kopf's annotation ${sign.key}, which fromKopf does not read. Pass fromKopf({ prefix: ${prefix}${key} }). ${otherwise(sign.prefix)}`
}

/** Lists the members of the status down to a depth of three, which is as deep as Kopf's storages are put. */
function membersOf(value: unknown, path: readonly string[]): (readonly [field: string, value: unknown])[] {
  if (!isJsonObject(value) || path.length > 3) return []
  return Object.entries(value).flatMap(([key, part]) => [
    [[...path, key].join('.'), part] as const,
    ...membersOf(part, [...path, key]),
  ])
}

function inStatus({ status }: StorageLayout, body: Body): string | undefined {
  const members = membersOf(body.status, ['status'])
  const isEssence = (field: string, text: string): boolean =>
    field.endsWith(`.${LAST_HANDLED}`) || (/^\{"(spec|metadata)": ?\{/.test(text) && isKopfsField(body, field))
  const [lastHandled] = members.find(([field, value]) => typeof value === 'string' && isEssence(field, value)) ?? []
  const isProgress = (field: string, value: unknown): boolean =>
    isJsonObject(value) &&
    (Object.values(value).some((one) => isRecord(one) && valueAt(one, 'started') !== undefined) ||
      (lastHandled !== undefined && field === lastHandled.replace(/[^.]+$/, 'progress')))
  const [progress] =
    members.find(([field, value]) => field !== status?.progress.join('.') && isProgress(field, value)) ?? []
  const found = lastHandled ?? progress
  if (!found) return undefined
  const fields = `{ progressField: '${progress ?? found.replace(/[^.]+$/, 'progress')}', lastHandledField: ${lastHandled ? `'${lastHandled}'` : 'the field of its StatusDiffBaseStorage'} }`
  const isUsual =
    (lastHandled ?? `status.kopf.${LAST_HANDLED}`) === `status.kopf.${LAST_HANDLED}` && found.startsWith('status.kopf.')
  return `It has Kopf's state in ${found}, which fromKopf does not read. Pass fromKopf({ storage: ${isUsual ? "'status'" : fields} })`
}

function isKopfsField(body: Body, field: string): boolean {
  const keys = field.split('.').map((key) => `f:${key}`)
  return entriesOf(body).some(({ manager, fieldsV1 }) => manager === 'kopf' && valueAt(fieldsV1, keys))
}
