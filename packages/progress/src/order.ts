import { entryOf, type Progress, type State } from './state.ts'

/**
 * Whether `state` lacks progress that `known`, an earlier reading of the same object, already had. The operator only
 * ever adds progress, so in that case someone else has written an old copy back.
 */
export function isBehind(state: State, known: State): boolean {
  if (known.created && !state.created) return true
  const hasLostTick = Object.entries(known.timer).some(
    ([id, { last = '' }]) => (entryOf(state.timer, id)?.last ?? '') < last,
  )
  const inventory = inventoryEntriesIn(state)
  if (hasLostTick || [...inventoryEntriesIn(known)].some((entry) => !inventory.has(entry))) return true
  return (['create', 'update', 'field', 'delete'] as const).some((kind) => {
    if (kind === 'create' && state.created) return false
    return Object.entries(known[kind]).some(([id, progress]) => lacks(entryOf(state[kind], id), progress))
  })
}

function lacks(progress: Progress | undefined, known: Progress): boolean {
  if (!progress) return true
  const [serial = 0, knownSerial = 0] = [progress.serial, known.serial]
  if (serial !== knownSerial) return serial < knownSerial
  if (progress.done || known.done) return !progress.done
  if (known.owed && !progress.owed) return true
  return Object.keys(known.work?.steps ?? {}).some((id) => !entryOf(progress.work?.steps, id))
}

function inventoryEntriesIn({ generate }: State): Set<string> {
  const entries = Object.entries(generate).flatMap(([id, { children }]) =>
    (children?.kinds ?? []).flatMap(({ kind, namespaces = [''] }) =>
      namespaces.map((namespace) => `${id} ${kind} ${namespace}`),
    ),
  )
  const successes = Object.entries(generate).flatMap(([id, { children }]) =>
    (children?.succeeded ?? []).map(({ kind, namespace = '', name }) => `${id} ${kind} ${namespace} ${name}`),
  )
  return new Set([...entries, ...successes])
}
