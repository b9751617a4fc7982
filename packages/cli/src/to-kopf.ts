// Plans how `keelson release --to-kopf` hands one object back to Kopf.

import { finalizerOf, overridesOf, type Predecessor } from '@keelson/causation'
import type { KubeObject } from '@keelson/client'
import { type ApiResource, matchesSelector } from '@keelson/contracts'
import { fromKopf } from '@keelson/kopf'
import { internalsOf, loadOperator, usualFile } from '@keelson/operator'
import { applyMergePatch, type JsonObject } from '@keelson/patch'
import { patchBetween } from '@keelson/patch/internal'
import { readState } from '@keelson/progress'
import { isPlanned } from '@keelson/registry'
import { choiceOf, UsageError, type Values } from './command.ts'
import { storedText } from './explain/report.ts'
import type { Release } from './leftovers.ts'

export const TO_KOPF_FLAGS = {
  'to-kopf': { help: "Leave Kopf's records and finalizer in place of ours", isCommandLineOnly: true },
  file: {
    short: 'f',
    value: 'file',
    help: "The operator, for its fromKopf and 'formerly'; default: operator.ts, if there is one",
  },
  'kopf-prefix': { value: 'prefix', help: "Without fromKopf in the file: the prefix of Kopf's annotations" },
  'kopf-finalizer': { value: 'name', help: "Without fromKopf in the file: Kopf's finalizer" },
  'kopf-storage': { value: 'place', help: 'Without fromKopf in the file: annotations (default) or status' },
} as const

export interface Successor {
  /** Says where the settings for Kopf come from. */
  readonly description: string
  releaseOf(resource: ApiResource, body: KubeObject, removal: Release): Release
}

export async function kopfFor(operator: string, flags: Values<typeof TO_KOPF_FLAGS>): Promise<Successor> {
  const file = flags.file ?? usualFile()
  const loaded = file === undefined ? undefined : await loadOperator([file])
  if (flags.file && loaded?.name !== operator)
    throw new UsageError(`${flags.file} has the operator ${loaded?.name}, and not ${operator}.`)
  const internals = loaded?.name === operator ? internalsOf(loaded) : undefined
  const { migrate, digestKey } = internals?.settings().config ?? {}
  const options = {
    prefix: flags['kopf-prefix'],
    finalizer: flags['kopf-finalizer'],
    storage: choiceOf('kopf-storage', flags['kopf-storage'], ['annotations', 'status']),
  }
  const hasFlags = Object.values(options).some((value) => value !== undefined)
  const kopf = (hasFlags ? undefined : migrate) ?? (fromKopf(options) as Predecessor)
  const origin =
    kopf === migrate
      ? `fromKopf in ${file}`
      : hasFlags
        ? 'the flags'
        : "Kopf's defaults. If your Kopf has another prefix or storage, it would create every object again: pass --file or --kopf-prefix"

  function releaseOf(resource: ApiResource, body: KubeObject, removal: Release): Release {
    const { finalizers = [], deletionTimestamp } = body.metadata
    const refuse = (why: string): Release => ({ what: [], patch: {}, refusal: why })
    if (removal.what.length === 0) return removal
    const isHeld = finalizers.includes(finalizerOf(operator))
    const needsKopfs = isHeld && !finalizers.includes(kopf.finalizer ?? '')
    if (deletionTimestamp && needsKopfs && !overridesOf(body, operator).skipsCleanup)
      return refuse(
        `it is being deleted, and can get no new finalizer. Let ${operator} finish its cleanup, or annotate it with ${operator}/skip-cleanup=true`,
      )
    const reading = readState(storedText(operator, resource, body), body)
    if (reading.problem !== undefined)
      return refuse(
        `its state cannot be used: ${reading.detail}. Restore that, or remove it to have Kopf take the object for new`,
      )

    const handlers = (internals?.registry.handlers ?? [])
      .filter(isPlanned)
      .filter(({ selector }) => matchesSelector(resource, { ...selector, version: resource.version }))
    // Kopf compares its record with the object as it will be, once our annotations have gone.
    const released = applyMergePatch(body, removal.patch) as unknown as KubeObject
    const { patch = {}, losses } = kopf.handBack(
      { operator, digestKey, handlers, body: released },
      reading.backup ?? reading.state,
    )
    const kept =
      (needsKopfs && !deletionTimestamp) || kopf.finalizer === finalizerOf(operator) ? [kopf.finalizer ?? ''] : []
    const swap = isHeld ? { metadata: { finalizers: [...(released.metadata.finalizers ?? []), ...kept] } } : {}
    const after = applyMergePatch(applyMergePatch(released, patch), swap)
    return {
      what: removal.what,
      losses: [...new Set(losses)],
      patch: patchBetween(body as unknown as JsonObject, after as JsonObject),
    }
  }
  return { description: `Kopf gets the finalizer ${kopf.finalizer}, and its records by ${origin}.`, releaseOf }
}
