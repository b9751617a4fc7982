// Warns of the mistakes that would otherwise lose an edit in silence.

import type { Patch } from './patch.ts'

/**
 * Returns the patch to hand to a handler. It warns of an assignment, which is how Kopf's patch is used, and of an edit
 * that comes after the handler has ended.
 */
export function watchfulPatch(patch: Patch, warn: (message: string) => void, hasEnded: () => boolean): Patch {
  let hasWarned = false
  function check(): void {
    if (hasWarned || !hasEnded()) return
    hasWarned = true
    warn('An edit of the patch is dropped, because the handler has already ended. Await the work that makes the edit.')
  }
  const methods: Patch = {
    merge: (partial) => (check(), patch.merge(partial)),
    transform: (edit) => (check(), patch.transform(edit)),
  }
  return new Proxy(methods, {
    set(target, key, value): boolean {
      if (typeof key === 'string' && !Object.hasOwn(target, key))
        warn(`Assigning to patch.${key} changes nothing. Write patch.merge({ ${key}: ... }).`)
      return Reflect.set(target, key, value)
    },
  })
}

const WARNED = new Set<string>()

/** These helpers have no logger, so the warning is one of the process. It is given once for each option. */
export function warnOfUnknownOptions(options: object, known: readonly string[]): void {
  for (const name of Object.keys(options)) {
    if (known.includes(name) || WARNED.has(name)) continue
    WARNED.add(name)
    const meant = known.find((other) => other.slice(0, 4) === name.slice(0, 4))
    const advice = meant ? `Write '${meant}'.` : `The options are ${known.join(', ')}.`
    process.emitWarning(
      `The option '${name}' of adopt and its helpers does not exist, and is ignored. ${advice}`,
      'KeelsonWarning',
    )
  }
}
