// The states in which an operator can be stopped, and what happens to the object while none runs.

import { setTimeout } from 'node:timers/promises'
import { expect } from 'vitest'

const ALL = 'allocate data resize schema'
const resumed = (keelson) => ({ keelson, because: 'Resume handlers also run on an object whose creation had begun' })

/**
 * `at` is the cycle in which the operator is stopped, and `trouble` what keeps it there. `next` happens afterwards.
 * `kopf` is what a restarted Kopf calls. If Keelson calls something else, `because` quotes docs/guides/from-kopf.md.
 * `back` is what Kopf calls after the way back, where that differs. Keelson's creation ends with the create handlers.
 */
export const STATES = {
  unseen: { kopf: ALL },
  handled: { at: 'rest', kopf: 'reattach' },
  'handled-edited': { at: 'rest', next: 'edit', kopf: 'notify reattach resize sync' },
  'handled-labelled': { at: 'rest', next: 'label', kopf: 'notify reattach sync' },
  'handled-deleted': { at: 'rest', next: 'delete', kopf: 'disk dns' },

  'creating-first': {
    at: 'create',
    trouble: { allocate: 'retries' },
    kopf: 'allocate',
    ...resumed('allocate reattach'),
  },
  'creating-step': { at: 'create', trouble: { data: 'retries' }, kopf: 'data', ...resumed('data reattach') },
  'creating-field': {
    at: 'create',
    trouble: { resize: 'retries' },
    kopf: 'resize',
    back: 'reattach resize',
    ...resumed('reattach resize'),
  },
  'creating-deleted': { at: 'create', trouble: { allocate: 'retries' }, next: 'delete', kopf: 'disk dns' },
  'creating-failed': { at: 'create', trouble: { allocate: 'fails', data: 'retries' }, kopf: 'data' },
  'creating-edited': {
    at: 'create',
    trouble: { data: 'retries' },
    next: 'edit',
    kopf: 'data',
    keelson: 'data notify reattach resize sync',
    because: 'An edit in the middle of a cycle reaches the handlers that had finished',
  },
  'creating-unrecorded': {
    at: 'create',
    trouble: { allocate: 'hangs' },
    kopf: ALL,
    keelson: '',
    because: 'An object with signs of Kopf and no record is held',
  },
  'created-failed': { at: 'rest', trouble: { allocate: 'fails' }, kopf: 'reattach' },

  updating: { at: 'update', trouble: { notify: 'retries' }, kopf: 'notify reattach' },
  'updating-deleted': { at: 'update', trouble: { notify: 'retries' }, next: 'delete', kopf: 'disk dns' },
  'updating-failed': { at: 'update', trouble: { sync: 'fails', notify: 'retries' }, kopf: 'notify reattach' },
  'updating-edited': {
    at: 'update',
    trouble: { notify: 'retries' },
    next: 'edit',
    kopf: 'notify reattach',
    keelson: 'notify reattach resize sync',
    because: 'An edit in the middle of a cycle reaches the handlers that had finished',
  },
  'updating-reverted': {
    at: 'update',
    trouble: { notify: 'retries' },
    next: 'revert',
    kopf: 'reattach',
    keelson: 'reattach resize sync',
    because: 'A revert in the middle of a cycle reaches the handlers that had finished',
  },

  deleting: { at: 'delete', trouble: { disk: 'retries' }, kopf: 'disk' },
  'deleting-failed': { at: 'delete', trouble: { dns: 'fails', disk: 'retries' }, kopf: 'disk' },
}

export const statesWhere = (wanted) =>
  Object.fromEntries(Object.entries(STATES).filter(([name, state]) => wanted(state, name)))

const each = (states, act) => Promise.all(Object.entries(states).map(([name, state]) => act(name, state)))

/** Has a running operator bring an object into each state. `isAtRest` tells whether its creation has been stored. */
export function bringAbout({ widgets }, namespace, operator, states, isAtRest) {
  return each(states, async (name, { at, trouble = {} }) => {
    if (!at) return
    const widget = await widgets.create({ metadata: { name, namespace }, spec: { size: 1, trouble } })
    if (at !== 'create') await widgets.waitFor(widget, isAtRest)
    if (at === 'update') await widgets.patch(widget, { spec: { size: 2 } })
    if (at === 'delete') await widgets.delete(widget)
    for (const [handler, how] of Object.entries(trouble))
      await operator.reaches(namespace, name, handler, how === 'retries' ? 2 : 1)
  })
}

/** Does what happens to the objects while no operator runs. */
export async function goOn({ widgets }, namespace, states) {
  // The server keeps the time of an edit to the second.
  await setTimeout(1000)
  await each(states, async (name, { at, next }) => {
    const widget = { metadata: { name, namespace } }
    if (!at) await widgets.create({ ...widget, spec: { size: 1 } })
    if (next === 'delete') await widgets.delete(widget)
    if (next === 'label') await widgets.patch(widget, { metadata: { labels: { team: 'a' } } })
    if (next === 'edit' || next === 'revert') await widgets.patch(widget, { spec: { size: next === 'edit' ? 3 : 1 } })
  })
}

/** Waits for exactly these calls. One more object is then taken through its life, so that a late call would show. */
export async function expectCalls({ widgets }, namespace, operator, expected) {
  const called = () => Object.fromEntries(Object.keys(expected).map((name) => [name, operator.called(namespace, name)]))
  await expect.poll(called).toEqual(expected)
  const last = await widgets.create({ metadata: { name: 'last', namespace }, spec: { size: 1 } })
  await operator.reaches(namespace, 'last', 'data')
  await widgets.delete(last)
  await expect.poll(() => widgets.find(last)).toBeUndefined()
  expect(called()).toEqual(expected)
}

export const isHandledByKopf = (widget) =>
  JSON.stringify([widget.metadata.annotations, widget.status]).includes('last-handled-configuration')
