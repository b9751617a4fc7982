// A model of one object, its operator and the world that the handlers act on. The operator is a generator that yields
// before each of its effects, so a history can edit the object, delay the watch or crash between any two of them.

import { deepStrictEqual, ok } from 'node:assert'
import { viewOf } from '@keelson/patch'
import { readState, writeState } from '@keelson/progress'
import { decide, freshVolatile, nextAction, plan, recordStep } from '../src/index.ts'
import { FINALIZER, handlersOf, operator } from './world.ts'

const STATE = `${operator}/keelson-state.0`
const BACKOFF = 1000
const handlers = handlersOf(
  [
    ['create', { id: 'c1' }],
    ['create', { id: 'c2' }],
    ['update', { id: 'all' }],
    ['update', { id: 'a', field: 'spec.a' }],
    ['field', { id: 'b', field: 'spec.b' }],
    ['resume', { id: 'r' }],
    ['delete', { id: 'd1' }],
    ['delete', { id: 'd2' }],
  ].map(([kind, options]) => [kind, { ...options, backoff: BACKOFF }]),
)
const WATCHERS = ['all', 'a', 'b']
const WELL = { ending: 'success', step: true, stamp: true, which: 0 }

const valueIn = (id, spec) => (id === 'a' || id === 'b' ? spec[id] : JSON.stringify([spec.a, spec.b]))
const sideOf = (id, side) => (id === 'all' ? valueIn(id, side.spec) : side)

/** What has happened to one object, kept apart from anything that the operator stores. */
function freshLedger() {
  return {
    /** The handlers, and the steps by key, whose success has been stored. */
    stored: new Set(),
    called: new Set(),
    /** What each watcher last confirmed, and the values for which stored work has been done since. */
    confirmed: new Map([['b', undefined]]),
    outside: new Map([['b', new Set([undefined])]]),
    /** The stored failures, with what the handler watched. */
    failures: new Map(),
  }
}

export function play(history) {
  let [now, version, uids, starts, stamps, writes] = [0, 0, 0, 0, 0, 0]
  let [server, ledger, view, running, previousSpec, isIdle, backup] = []
  let unseen = []

  function put(body) {
    const isOver = body?.metadata.deletionTimestamp && body.metadata.finalizers.length === 0
    if (isOver && ledger.called.size > 0) ok(ledger.cleaned?.size === 2, 'the object went before its cleanup')
    backup = body.metadata.annotations
    server = body && !isOver ? { ...body, metadata: { ...body.metadata, resourceVersion: ++version } } : undefined
    unseen.push({ version, body: server })
  }

  /** A successor comes with its predecessor's state, as from a backup, and none of that may count for it. */
  function create(annotations = backup ?? {}) {
    ledger = freshLedger()
    const metadata = { name: 'w', uid: `u${++uids}`, finalizers: [], annotations }
    put({ apiVersion: 'v1', kind: 'Widget', metadata, spec: { a: 0, b: 0 } })
  }

  /** A guarded write. Its answer, or after a conflict a fresh read, replaces what the watch has shown. */
  function write(base, changes) {
    const lands = server?.metadata.resourceVersion === base.metadata.resourceVersion
    if (lands) put({ ...server, metadata: { ...server.metadata, ...changes } })
    writes++
    view = server
    unseen = []
    return lands
  }

  const withState = ({ metadata }, state) => ({ annotations: { ...metadata.annotations, [STATE]: writeState(state) } })

  function checkCall({ handler: { id, kind }, body, before, after, work }) {
    if (body.metadata.uid !== server?.metadata.uid) return
    ok(server.metadata.finalizers.includes(FINALIZER), `${id} ran without the finalizer`)
    ok(!ledger.stored.has(kind === 'resume' ? `${id} ${starts}` : id), `${id} ran again after its success was stored`)
    ok(kind !== 'resume' || ledger.createdIn !== starts, 'an object was resumed by the start that created it')
    const failure = ledger.failures.get(id)
    const isEarly = failure && now < failure.until && failure.value === valueIn(id, body.spec) && !failure.wasEdited
    ok(!isEarly || kind === 'resume', `${id} was retried early`)
    ledger.called.add(id)
    if (kind === 'create') {
      // Even a crashed attempt may have made something from this body.
      for (const other of ['all', 'a']) {
        if (!ledger.confirmed.has(other)) ledger.confirmed.set(other, undefined)
        ledger.outside.set(other, new Set([...(ledger.outside.get(other) ?? []), valueIn(other, body.spec)]))
      }
    }
    if (!WATCHERS.includes(id)) return
    ok(kind === 'field' || (ledger.stored.has('c1') && ledger.stored.has('c2')), `${id} ran before creation ended`)
    deepStrictEqual(sideOf(id, before), ledger.confirmed.get(id), `${id} got another before than its last after`)
    const isNeeded = [sideOf(id, before), ...ledger.outside.get(id)].some((value) => value !== sideOf(id, after))
    ok(isNeeded || ledger.wasEditedWhileCreating, `${id} ran though nothing that it watches had changed`)
    ok(!work?.steps || ledger.stored.has(work.key), `${id} skipped a step that it had not done for this change`)
  }

  function noteStored({ task, ending }) {
    const { id, kind } = task.handler
    const value = sideOf(id, task.after ?? task.before)
    ledger.failures.delete(id)
    if (ending !== 'success') {
      const until = ending === 'permanent' ? Infinity : task.endedAt + BACKOFF
      return ledger.failures.set(id, {
        until,
        value: valueIn(id, task.body.spec),
        wasEdited: ledger.edits !== task.edits,
      })
    }
    if (kind === 'delete') (ledger.cleaned ??= new Set()).add(id)
    if (!WATCHERS.includes(id)) return ledger.stored.add(kind === 'resume' ? `${id} ${starts}` : id)
    ledger.confirmed.set(id, kind === 'field' ? task.after : value)
    ledger.outside.set(id, new Set([ledger.confirmed.get(id)]))
  }

  function* call(task, known) {
    const { id } = task.handler
    const { uid } = task.body.metadata
    const { ending: drawn, step, stamp } = yield
    // If all create handlers failed for good, an edit would start creation over, which is outside this model.
    const ending = id === 'c1' && drawn === 'permanent' ? 'error' : drawn
    checkCall(task)
    const edits = unseen.length > 0 ? -1 : ledger.edits
    const ended = { task: { ...task, edits }, ending, state: known.state, writes: [] }
    if (step && !task.work?.steps) {
      ok(
        uid !== server?.metadata.uid || !ledger.stored.has(task.identify().key),
        `a step of ${id} ran again after it was stored`,
      )
      ended.state = recordStep(known, task, 'step', 1)
      for (yield; view?.metadata.uid === uid; yield) {
        if (!write(view, withState(view, ended.state))) continue
        ledger.stored.add(task.identify().key)
        if (WATCHERS.includes(id)) ledger.outside.get(id).add(sideOf(id, task.after))
        break
      }
    }
    for (yield; stamp && view?.metadata.uid === uid; yield) {
      const before = view
      if (!write(view, { labels: { stamp: String(++stamps) } })) continue
      ended.writes.push({ writer: task.handler, before, after: view })
      ledger.hasLooseStamp = true
      break
    }
    ended.task.endedAt = now
    return ended
  }

  function* run() {
    let [volatile, uid, ended] = []
    const listed = view?.metadata.uid
    for (let choice = yield; ; choice = yield) {
      const body = view
      if (body?.metadata.uid !== uid) [uid, ended] = [body?.metadata.uid]
      isIdle = !body
      if (!body) continue
      if (volatile?.uid !== uid) volatile = { ...freshVolatile(`start ${starts}`, now, uid === listed), uid }
      const state = ended?.state ?? readState(body.metadata.annotations[STATE], body).state
      const calls = ended
        ? [
            {
              task: ended.task,
              outcome: { type: ended.ending, message: 'no' },
              moment: { now: ended.task.endedAt, random: 0 },
            },
          ]
        : []
      const context = viewOf(body)
      const input = { state, volatile, body, operator, handlers, now, contextOf: () => context }
      const { plan: decided, isChanged } = decide(input, calls, ended?.writes ?? [])
      volatile = decided.volatile

      if (isChanged || decided.finalizer !== 'keep') {
        const others = body.metadata.finalizers.filter((name) => name !== FINALIZER)
        const finalizers = { add: [...others, FINALIZER], remove: others, keep: body.metadata.finalizers }[
          decided.finalizer
        ]
        yield
        const isCurrent = server?.metadata.resourceVersion === body.metadata.resourceVersion
        if (isCurrent) noteWrite(ended, body)
        if (write(body, { ...withState(body, decided.state), finalizers })) ended = undefined
        continue
      }
      const action = nextAction(input, decided, (due) => due[choice.which % due.length], { called: new Set() })
      if (action.type === 'call') ended = yield* call(action.task, decided)
      else isIdle = true
    }
  }

  function noteWrite(ended, body) {
    if (ended) noteStored(ended)
    if (ended) ledger.hasLooseStamp = false
    if (ledger.createdIn === undefined && !ledger.stored.has('c1') && !ledger.stored.has('c2') && !ledger.baseline)
      ledger.createdIn = starts
    // The baseline of an update handler is the body of the first write.
    ledger.baseline ??= body.spec
    for (const id of ['all', 'a'])
      if (ledger.confirmed.get(id) === undefined) ledger.confirmed.set(id, valueIn(id, ledger.baseline))
  }

  function start() {
    // A crash between a handler's patch and its record makes that patch look like anyone's edit.
    if (ledger.hasLooseStamp) touch('all')
    starts++
    view = server
    unseen = []
    running = run()
    running.next()
  }

  function touch(...ids) {
    ledger.edits = (ledger.edits ?? 0) + 1
    for (const failure of ledger.failures.values()) failure.wasEdited = true
    for (const id of ids) ledger.outside.set(id, new Set([...(ledger.outside.get(id) ?? []), 'touched']))
  }

  function edit(spec) {
    previousSpec = server.spec
    touch()
    if (!ledger.stored.has('c1') || !ledger.stored.has('c2')) ledger.wasEditedWhileCreating = true
    put({ ...server, spec })
  }

  const withMetadata = (changes) => put({ ...server, metadata: { ...server.metadata, ...changes } })
  const happenings = {
    // An idle operator would only make the same plan again. `settle` checks that it does.
    effects(choice) {
      isIdle = false
      for (let done = 0; done < choice.count && !isIdle; done++) running.next(choice)
    },
    watch: () => unseen.length > 0 && (view = unseen.shift().body),
    crash: start,
    wait: () => (now += BACKOFF),
    edit: ({ spec }) => (server ? edit({ ...server.spec, ...spec }) : create()),
    revert: () => server && previousSpec && edit(previousSpec),
    delete: () => server && withMetadata({ deletionTimestamp: 'now' }),
    bookkeeping: () =>
      server &&
      withMetadata({ annotations: { ...server.metadata.annotations, 'x.io/keelson-state.1': String(version) } }),
  }

  function settle() {
    const before = writes
    for (let round = 0; round < 2; round++) {
      now += BACKOFF
      while (happenings.watch() !== false);
      isIdle = false
      for (let effects = 0; !isIdle; effects++) {
        ok(effects < 200, 'the operator does not settle')
        running.next(WELL)
      }
    }
    return writes - before
  }

  create()
  start()
  for (const happening of history) happenings[happening.type](happening)
  settle()
  ok(settle() === 0, 'a settled object is still written to')
  if (!server) return

  const hasFailed = (id) => ledger.failures.get(id)?.until === Infinity
  if (server.metadata.deletionTimestamp) return ok(hasFailed('d1') || hasFailed('d2'), 'the object was never released')
  for (const id of hasFailed('c1') || hasFailed('c2') ? ['b'] : WATCHERS) {
    const values = [...ledger.outside.get(id)].filter((value) => value !== 'touched')
    if (!hasFailed(id)) deepStrictEqual(values, [valueIn(id, server.spec)], `${id} lost an edit`)
  }
  const stored = server.metadata.annotations[STATE]
  const { state } = readState(stored, server)
  const again = plan({
    body: server,
    state,
    volatile: freshVolatile('last', now, true),
    operator,
    handlers,
    now,
    contextOf: () => viewOf(server),
  })
  const due = again.tasks.map(({ handler }) => handler.id)
  deepStrictEqual(due, state.created ? ['r'] : [], 'a restart calls more than the resume handler')
}
