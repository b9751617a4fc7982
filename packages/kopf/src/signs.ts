// Looks for signs that Kopf has handled an object although the options found no record of it, and names the option that
// would.

import type { HandledObject } from '@keelson/causation'
import { valueAt } from '@keelson/diff'
import { isJsonObject } from '@keelson/patch'
import { entryOf, MARKER, type State } from '@keelson/progress'
import { ofKind } from '@keelson/registry'
import { DEFAULT_FINALIZER, DEFAULT_PREFIX, LAST_HANDLED, type StorageLayout } from './options.ts'
import { type Body, isOfDeployment, isRecord, straysOn } from './stored.ts'

/** `found` is the state that the options have found, if any. Returns undefined if the object is surely new to Kopf. */
export function doubtAbout(layout: StorageLayout, object: HandledObject, found: State | undefined): string | undefined {
  if (found?.created) return undefined
  const { body, handlers } = object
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
    `It has Kopf's finalizer ${finalizer}, and no record. If Kopf kept its state in the status, check that the CRD still has that field. If Kopf stopped before it created the object, remove the finalizer`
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

function inStatus({ status }: StorageLayout, body: Body): string | undefined {
  for (const [name, member] of Object.entries(isJsonObject(body.status) ? body.status : {})) {
    const progress = valueAt(member, 'progress')
    const hasRecords =
      isJsonObject(progress) &&
      Object.values(progress).some(isRecord) &&
      status?.progress.join('.') !== `status.${name}.progress`
    if (typeof valueAt(member, [LAST_HANDLED]) !== 'string' && !hasRecords) continue
    const storage =
      name === 'kopf'
        ? "'status'"
        : `{ progressField: 'status.${name}.progress', lastHandledField: 'status.${name}.${LAST_HANDLED}' }`
    return `It has Kopf's state in status.${name}, which fromKopf does not read. Pass fromKopf({ storage: ${storage} })`
  }
  return undefined
}
