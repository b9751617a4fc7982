import { entryOf, type Progress, type State } from './state.ts'

/**
 * Whether `state` lacks progress that `known`, an earlier reading of the same object, already had.
 * The operator only ever adds progress, so someone else must have put back an old copy.
 */
export function isBehind(state: State, known: State): boolean {
  if (known.created && !state.created) return true
  const hasLostTick = Object.entries(known.timer).some(
    ([id, { last = '' }]) => (entryOf(state.timer, id)?.last ?? '') < last,
  )
  if (hasLostTick) return true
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
  return Object.keys(known.work?.steps ?? {}).some((id) => !entryOf(progress.work?.steps, id))
}
