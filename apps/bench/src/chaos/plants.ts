// Faults to plant in Keelson's own source, which show that the soak can fail.

export type Plant = readonly [file: string, find: string, replacement: string]

export const PLANTS: Readonly<Record<string, Plant>> = {
  'forget-steps': ['runner/src/invoke/steps.ts', 'entryOf(stored()?.steps, id) ??', 'undefined ??'],
  'swallow-edits': [
    'causation/src/active.ts',
    'if (!old || (isCreating &&',
    'if (!old || old.work?.error || (isCreating &&',
  ],
  'skip-cleanup': [
    'causation/src/deleting.ts',
    '!recordOf(state, handler)?.done)',
    '!recordOf(state, handler)?.done && !recordOf(state, handler)?.work?.error)',
  ],
  'keep-finalizer': ['causation/src/plan.ts', "finalizer = 'remove'", "finalizer = 'keep'"],
  'skip-pruning': ['causation/src/deleting.ts', 'filter(({ children }) => children.unowned)', 'filter(() => false)'],
  'trust-copies': ['apply/src/marks.ts', 'mark?.proof === proofFor(set, refOf(body)) &&', 'mark &&'],
  'ignore-lease': ['operator/src/settings.ts', '= isStandaloneIn(declared, overrides)', '= true'],
  'skip-relist': [
    'client/src/watch/watcher.ts',
    'yield* replaceKnown(watcher, listing.objects)',
    'if (!watcher.known.size) yield* replaceKnown(watcher, listing.objects)',
  ],
  'keep-writing': ['causation/src/outcome.ts', 'const last = timer.durable ?', 'const last = true ?'],
  leak: [
    'runner/src/model/call-tracker.ts',
    'this.#pending = result',
    'this.#pending = result; (globalThis.leak ??= []).push(Array(4000).fill(0))',
  ],
}
