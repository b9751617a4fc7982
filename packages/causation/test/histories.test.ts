// Random histories of edits, failures and crashes, with the state passing through its stored form at every write.

import { freshState, readState, writeState } from '@keelson/progress'
import { createRegistry } from '@keelson/registry'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { absorbOwnPatch, plan, recordOutcome, recordStep } from '../src/index.ts'

const operator = 'op.example.com'
const { on, handlers } = createRegistry()
for (const id of ['c1', 'c2']) on.create('widgets', id, () => {})
on.update('widgets', 'all', () => {})
for (const id of ['a', 'b']) on.update('widgets', { id, field: `spec.${id}` }, () => {})

const watchedBy = (id, spec) => (id === 'all' ? JSON.stringify([spec.a, spec.b]) : spec[id])
const sideOf = (id, value) => (id === 'all' ? watchedBy(id, value.spec) : value)

const edit = fc.record({ edit: fc.record({ a: fc.nat(2), b: fc.nat(2) }, { requiredKeys: [] }) })
const call = fc.record({
  ending: fc.constantFrom('success', 'success', 'error', 'crash'),
  step: fc.boolean(),
  stamp: fc.boolean(),
  meanwhile: fc.option(edit),
  which: fc.nat(2),
})

function play(history) {
  let body = { apiVersion: 'v1', kind: 'Widget', metadata: { name: 'w', uid: 'u' }, spec: { a: 0, b: 0 } }
  let text = writeState(freshState(body))
  let [now, stamps] = [0, 0]
  /** What each update handler last confirmed, and which values stored work has left in the outside world since. */
  const confirmed = new Map()
  const outside = new Map()
  const created = new Set()
  const applyEdit = (change) => (body = { ...body, spec: { ...body.spec, ...change.edit } })

  function pass({ ending, step, stamp, meanwhile, which }) {
    now += 600_000
    const decided = plan({ body, state: readState(text, body).state, handlers, operator, now })
    let { state } = decided
    text = writeState(state)
    const task = decided.tasks[which % decided.tasks.length]
    if (!task) return false
    const { id, kind } = task.handler

    if (kind === 'create') {
      expect(created.has(id)).toBe(false)
      // Even a crashed attempt may have made something from this body.
      for (const other of ['all', 'a', 'b']) {
        if (!confirmed.has(other)) confirmed.set(other, watchedBy(other, body.spec))
        outside.set(other, new Set([...(outside.get(other) ?? []), watchedBy(other, body.spec)]))
      }
    } else {
      expect(created.size).toBe(2)
      expect(sideOf(id, task.before)).toEqual(confirmed.get(id))
      const isNeeded = [confirmed.get(id), ...outside.get(id)].some((value) => value !== sideOf(id, task.after))
      expect(isNeeded).toBe(true)
    }
    if (step) text = writeState((state = recordStep(state, task, 'step', 1)))
    if (step && kind === 'update') outside.get(id).add(sideOf(id, task.after))
    if (meanwhile) applyEdit(meanwhile)
    if (ending === 'crash') return true

    state = recordOutcome(state, task, { type: ending, message: 'no' }, { now, random: 0 })
    if (stamp) {
      const before = body
      body = { ...body, metadata: { ...body.metadata, labels: { stamp: String(++stamps) } } }
      state = absorbOwnPatch(state, { operator, handlers }, { writer: task.handler, before, after: body })
    }
    text = writeState(state)
    if (ending === 'success' && kind === 'create') created.add(id)
    if (ending === 'success' && kind === 'update') {
      confirmed.set(id, sideOf(id, task.after))
      outside.set(id, new Set([sideOf(id, task.after)]))
    }
    return true
  }

  for (const event of history) {
    if (event.edit) applyEdit(event)
    else pass(event)
  }
  let calls = 0
  while (pass({ ending: 'success', step: true, stamp: true, which: 0 }))
    expect(++calls).toBeLessThanOrEqual(handlers.length)

  for (const id of ['all', 'a', 'b']) expect([...outside.get(id)]).toEqual([watchedBy(id, body.spec)])
  const { state } = readState(text, body)
  expect(plan({ body, state, handlers, operator, now }).state).toBe(state)
}

test('no history loses an edit, repeats a stored success, makes a needless call or fails to go quiet', async () => {
  await fc.assert(fc.property(fc.array(fc.oneof(edit, call, call), { size: 'medium', maxLength: 30 }), play), {
    seed: 8,
    numRuns: 2000,
  })
})
