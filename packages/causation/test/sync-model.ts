// A model of whole syncs, for the decisions that simulation.ts leaves out: conditions, concurrency keys, and the backoff
// of a cleanup that edits keep restarting. It follows the runner's loop, and checks the object whenever a sync ends.

import { deepStrictEqual, ok } from 'node:assert'
import { viewOf, withCondition } from '@keelson/patch'
import { freshState } from '@keelson/progress'
import {
  conditionsAfterCall,
  conditionsAtNextGeneration,
  correctionsWithoutSubresource,
  decide,
  freshVolatile,
  generationSeen,
  levelOutcome,
  nextAction,
} from '../src/index.ts'
import { FINALIZER, handlersOf, operator } from './world.ts'

const BACKOFF = 1000
const INVALID = 13
const concurrency = { key: 'shared', limit: 1 }
const handlers = handlersOf(
  [
    ['update', { id: 'change', concurrency }],
    ['reconcile', { id: 'limited', condition: 'limited', concurrency }],
    ['status', { id: 'free', condition: 'free' }],
    ['delete', { id: 'restarted' }],
    ['delete', { id: 'sibling' }],
  ].map(([kind, options]) => [kind, { ...options, backoff: BACKOFF }]),
)
const READY = { conditions: [], readiness: { ready: true, reason: 'Succeeded', message: '' } }

/** Plays a history, and adds the situations that it came to to `seen`. */
export function playSyncs({ hasSubresource, happenings }, seen) {
  let body = {
    apiVersion: 'example.com/v1',
    kind: 'Widget',
    metadata: { uid: 'u', generation: 1, resourceVersion: '1' },
    spec: { size: 0 },
  }
  let [state, volatile] = [freshState(body), freshVolatile('first', 0, false)]
  let [now, writes, calls, retries, previousSize, isKeyTaken] = [0, 0, 0, 0, 0, false]
  /** The message of each handler's last result, and the fruitless restarts of the cleanup. */
  const [results, restarts] = [new Map(), { count: 0, notBefore: 0 }]

  function change(parts, metadata, raises) {
    const generation = body.metadata.generation + Number(raises)
    const resourceVersion = String(Number(body.metadata.resourceVersion) + 1)
    body = { ...body, ...parts, metadata: { ...body.metadata, ...metadata, generation, resourceVersion } }
  }

  function writeConditions(updates) {
    const before = body
    const conditions = updates.reduce(
      (list, update) => withCondition(list, update, new Date(0)),
      body.status?.conditions,
    )
    if (JSON.stringify(conditions) === JSON.stringify(body.status?.conditions)) return undefined
    writes++
    change({ status: { conditions } }, {}, !hasSubresource)
    return { before, after: body }
  }

  function outcomeOf(task, ending) {
    const { id, traits } = task.handler
    if (id === 'restarted') {
      ok(now >= restarts.notBefore, 'a cleanup was restarted during its backoff')
      restarts.count = ending === 'success' ? 0 : restarts.count + 1
      restarts.notBefore = restarts.count > 3 ? now + BACKOFF : 0
      return ending === 'success' ? { type: 'success' } : { type: 'interrupted', isFruitlessRestart: true }
    }
    if (ending === 'success' || traits.family !== 'level') return { type: 'success' }
    const message = `failure ${calls}`
    return levelOutcome(
      task,
      ending === 'conflict' ? { type: 'error', message, isConflict: true } : { type: ending, message },
    )
  }

  function call(task, ending) {
    calls++
    const { handler } = task
    const outcome = outcomeOf(task, ending)
    const ended = {
      task,
      outcome,
      moment: { now, random: 0 },
      declared: outcome.type === 'success' ? READY : undefined,
    }
    if (!handler.condition) return { ended }
    results.set(handler.id, outcome.type === 'requeue' ? undefined : (outcome.message ?? ''))
    if (outcome.type === 'requeue') return { ended }
    const generation = generationSeen(task, [])
    const updatesAt = (at) => conditionsAfterCall(ended, body, at)
    const shown = body.status?.conditions.find(({ type }) => type === handler.id)
    const isCurrent = updatesAt(generation).every((update) =>
      ['reason', 'message', 'observedGeneration'].every((member) => shown?.[member] === update[member]),
    )
    if (isCurrent) return { ended }
    const write = writeConditions(
      hasSubresource ? updatesAt(generation) : conditionsAtNextGeneration({ handlers, body }, generation, updatesAt),
    )
    return { ended, write: { ...write, writer: handler } }
  }

  function sync(endings) {
    let [round, last] = [{ called: new Set(), hasCalled: false }, {}]
    for (let turns = 0; ; turns++) {
      ok(turns < 100, 'the sync does not end')
      const specProblem = body.spec.size === INVALID ? 'unlucky' : undefined
      const input = { body, state, volatile, handlers, operator, now, specProblem, contextOf: () => viewOf(body) }
      const { plan } = decide(input, last.ended ? [last.ended] : [], last.write ? [last.write] : [])
      ;[state, volatile, last] = [plan.state, plan.volatile, {}]
      if (plan.finalizer !== 'keep') {
        change({}, { finalizers: plan.finalizer === 'add' ? [FINALIZER] : [] }, false)
        continue
      }
      const action = nextAction(input, plan, 'all-at-once', round)
      if (action.type === 'call' && action.concurrency && isKeyTaken) round = { ...round, refused: action }
      else if (action.type === 'call') {
        round = { called: new Set(round.called).add(action.task.handler), hasCalled: true }
        last = call(action.task, endings.shift() ?? 'success')
      } else if (action.type === 'set-conditions') {
        writeConditions(hasSubresource ? action.conditions : correctionsWithoutSubresource(input, action.conditions))
        round = { ...round, conditionsSetAt: body.metadata.resourceVersion }
      } else if (action.type === 'yield') round = { called: new Set(), hasCalled: false }
      else return body.metadata.deletionTimestamp ? checkCleanups(plan) : checkConditions(action)
    }
  }

  function checkCleanups({ problem }) {
    if (!body.metadata.finalizers?.length) return
    ok(state.delete.sibling?.done, 'a cleanup that backs off has held up its sibling')
    ok(now < restarts.notBefore, 'a cleanup that is due was not called')
    ok(problem, 'a cleanup backs off without saying why')
    seen.add('backing off')
  }

  function checkConditions({ isInLine }) {
    for (const id of ['limited', 'free']) {
      const shown = body.status?.conditions.find(({ type }) => type === id)
      // After a write conflict the handler is called again at once, and reports then.
      if (body.spec.size !== INVALID && results.has(id) && results.get(id) === undefined) continue
      ok(shown, `${id} has no condition`)
      if (hasSubresource) deepStrictEqual(shown.observedGeneration, body.metadata.generation, `${id} is outdated`)
      if (body.spec.size === INVALID) deepStrictEqual(shown.reason, 'InvalidSpec')
      else if (shown.reason === 'WaitingForConcurrencyKey') ok(isInLine, `${id} claims to wait for a key`)
      else deepStrictEqual(shown.message, results.get(id), `${id} does not show its last result`)
      seen.add(shown.reason)
    }
  }

  function resize(size) {
    if (size === body.spec.size) return
    previousSize = body.spec.size
    change({ spec: { size } }, {}, true)
  }

  const forgetRestarts = () => Object.assign(restarts, { count: 0, notBefore: 0 })
  const effects = {
    sync: ({ endings }) => sync([...endings]),
    edit: ({ size }) => resize(size),
    invalidate: () => resize(INVALID),
    revert: () => resize(previousSize),
    key: () => (isKeyTaken = !isKeyTaken),
    wait: () => (now += BACKOFF),
    crash: () => (forgetRestarts(), (volatile = freshVolatile(`at ${calls}`, now, true))),
    retry: () => (forgetRestarts(), change({}, { annotations: { [`${operator}/retry`]: String(++retries) } }, false)),
    delete: () => change({}, { deletionTimestamp: 'now' }, !body.metadata.deletionTimestamp),
  }
  for (const happening of happenings) effects[happening.type](happening)
  sync([])
  const before = { writes, calls }
  sync([])
  deepStrictEqual({ writes, calls }, before, 'an object at rest is still written to, or handled')
}
