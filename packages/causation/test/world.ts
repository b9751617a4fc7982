import { viewOf } from '@keelson/patch'
import { freshState, readState, writeState } from '@keelson/progress'
import { createRegistry } from '@keelson/registry'
import { freshVolatile, plan, progressOf, recordOutcome } from '../src/index.ts'

export const operator = 'op.example.com'
export const FINALIZER = `${operator}/finalizer`
export const SUCCESS = { type: 'success' }
export const ERROR = { type: 'error', message: 'no' }

export function handlersOf(declarations) {
  const registry = createRegistry()
  for (const [kind, options] of declarations) registry.on[kind]('widgets', options, () => {})
  return registry.handlers
}

/** One object under a set of handlers, each given as `[kind, options]`. Its state passes through the stored form. */
export function createWorld(declarations, content = {}) {
  const metadata = { name: 'w', uid: 'u', resourceVersion: '1', creationTimestamp: new Date(0).toISOString() }
  let starts = 0
  const world = {
    now: 0,
    handlers: handlersOf(declarations),
    body: { apiVersion: 'example.com/v1', kind: 'Widget', metadata, ...content },
    volatile: freshVolatile('first', 0, false),
    extra: {},
    /** Plans for the body with these changes. Metadata that is not given again goes. */
    next(changes = {}) {
      const body = (world.body = { ...world.body, ...changes, metadata: { ...metadata, ...changes.metadata } })
      const { state } = readState(writeState(world.state), body)
      const { handlers, volatile, now, extra } = world
      const decided = plan({ body, state, volatile, handlers, operator, now, contextOf: () => viewOf(body), ...extra })
      Object.assign(world, { state: decided.state, volatile: decided.volatile })
      return decided
    },
    finish(task, outcome = SUCCESS) {
      Object.assign(world, recordOutcome(world, task, outcome, { now: world.now, random: 0 }))
      return progressOf(world.state, task)
    },
    /** Lets every due call succeed, and lists them. */
    settle(changes) {
      const calls = []
      for (let task; (task = world.next(changes).tasks[0]) && calls.length < 20; world.finish(task))
        calls.push(task.handler.field.length > 0 ? [task.handler.id, task.before, task.after] : task.handler.id)
      return calls
    },
    restart(newDeclarations) {
      world.volatile = freshVolatile(`start ${++starts}`, world.now, true)
      if (newDeclarations) world.handlers = handlersOf(newDeclarations)
    },
  }
  world.state = freshState(world.body)
  return world
}

export const idsOf = ({ tasks }) => tasks.map(({ handler }) => handler.id)
