import { expect, test } from 'vitest'
import { Fights, sparingConditions } from '../src/index.ts'

const IMAGE = { field: 'spec.image', manager: 'other', isAddition: false }

function setup() {
  const state = { now: 0, reports: [] }
  const fights = new Fights(
    () => state.now,
    (fight) => state.reports.push(fight),
  )
  /** The field is undone after `gap`. Returns how long its repair then had to wait. */
  function undo(gap, undone = IMAGE) {
    const since = (state.now += gap)
    let verdict
    while ((verdict = fights.judge('x', [undone])) === 'wait') state.now = fights.open.until
    if (verdict === 'settle') return verdict
    fights.noteRepair('x')
    return state.now - since
  }
  const repeat = (count, ...how) => Array.from({ length: count }, () => undo(...how))
  return { state, fights, undo, repeat }
}

test('three repairs are made at once, and then the waits double up to five minutes', () => {
  const { repeat, state } = setup()
  const waits = repeat(14, 0)
  expect([waits.slice(0, 6), waits.at(-1), state.reports.length]).toEqual([[0, 0, 0, 1000, 2000, 4000], 300_000, 11])
})

test('a fight is over once a repair has held, and a later edit is repaired at once', () => {
  const { repeat, undo, fights, state } = setup()
  repeat(12, 0)
  expect(fights.open).toMatchObject({ field: 'spec.image', manager: 'other', until: state.now + 5000 })
  state.now += 5000
  expect([fights.open, undo(60_000)]).toEqual([undefined, 0])
})

test('an edit of another field is repaired at once during a fight', () => {
  const { repeat, fights } = setup()
  repeat(5, 0)
  expect([fights.judge('x', [IMAGE]), fights.judge('x', [IMAGE, { ...IMAGE, field: 'spec.port' }])]).toEqual([
    'wait',
    'repair',
  ])
})

test.each([
  [10, 2],
  [20, 0],
])('a field that is undone every %i minutes is repaired at once, and reported %i times in five', (minutes, reports) => {
  const { repeat, state } = setup()
  expect([repeat(5, minutes * 60_000), state.reports.length]).toEqual([[0, 0, 0, 0, 0], reports])
})

test('additions that keep coming back are left alone, and reported once', () => {
  const { repeat, state, fights } = setup()
  expect(repeat(5, 0, { ...IMAGE, isAddition: true })).toEqual([0, 0, 0, 'settle', 'settle'])
  expect([state.reports.length, fights.open]).toEqual([1, undefined])
})

test('a new declaration starts over', () => {
  const { repeat, undo, fights } = setup()
  repeat(6, 0)
  expect([fights.judge('x', []), undo(0)]).toEqual(['repair', 0])
})

const [READY, OWN] = [{ type: 'Ready' }, { type: 'Own', status: 'True' }]

test.each([
  [{ status: { conditions: [{ type: 'New' }] } }, { status: { conditions: [READY, { type: 'New' }] } }],
  [{ status: { conditions: [OWN] } }, {}],
  [{ status: { conditions: null } }, { status: { conditions: [READY] } }],
  [{ status: null }, { status: { size: null, conditions: [READY] } }],
  [{ status: { size: 2 } }, { status: { size: 2 } }],
])('the patch %j leaves the conditions that Keelson keeps, as %j', (patch, expected) => {
  const body = { status: { size: 1, conditions: [READY, OWN] } }
  expect(sparingConditions(patch, body, new Set(['Ready']))).toEqual(expected)
})
