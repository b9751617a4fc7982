// The commands that ask an operator for something, through an annotation on one object.

import { randomUUID } from 'node:crypto'
import { approvalOf, entriesIn, idInEntry, overridesOf, pendingWaitsIn } from '@keelson/causation'
import type { KubeObject } from '@keelson/client'
import { ApiError, KeelsonError } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { guardPatch } from '@keelson/patch'
import { checkId } from '@keelson/registry'
import { labelOf, withClient } from '../cluster.ts'
import { CLUSTER_FLAGS, type Command, defineCommand, UsageError, type Values } from '../command.ts'
import { operatorsOn } from '../explain/report.ts'
import { fetchObject, holdersOf, nameIn, OBJECT_FLAGS, recordsOn, type Target } from '../objects.ts'
import { print, sanitize } from '../output.ts'

const FLAGS = {
  ...OBJECT_FLAGS,
  operator: { value: 'name', help: "The operator's name, if the object does not tell it" },
  ...CLUSTER_FLAGS,
} as const

interface Request {
  readonly annotations: Readonly<Record<string, string>>
  readonly message: string
}

/** The annotation is written onto the very version that `requestFor` has seen, so an approval is for the spec that it saw. */
async function ask(
  args: readonly string[],
  flags: Values<typeof FLAGS>,
  requestFor: (target: Target) => Request,
): Promise<void> {
  if (args.length > 1 && /^(?!v\d)[^/]+\/[^/]+$/.test(args[0] ?? ''))
    throw new UsageError(`'${args[1]}' is one argument too many, since '${args[0]}' names the object.`)
  const named = nameIn(args)
  const { message } = await withClient(flags, async (client) => {
    const first = await fetchObject(client, named, flags.namespace)
    for (
      let [target, tries] = [first, 1];
      ;
      [target, tries] = [await fetchObject(client, named, flags.namespace), tries + 1]
    ) {
      if (target.body.metadata.uid !== first.body.metadata.uid || !isEqual(target.body.spec, first.body.spec))
        throw new KeelsonError(`${labelOf(target.body)} has just been edited. Look at it, and run the command again.`)
      const request = requestFor(target)
      try {
        await target.api.patch(target.body, guardPatch({ metadata: { annotations: request.annotations } }, target.body))
        const operator = Object.keys(request.annotations)[0]?.split('/')[0] ?? ''
        const isPaused = overridesOf(target.body, operator).isPaused
        return { message: request.message + (isPaused ? ' It is paused, so nothing happens until that ends.' : '') }
      } catch (error) {
        if (!(error instanceof ApiError && error.isConflict) || tries === 10) throw error
      }
    }
  })
  await print(`${sanitize(message)}\n`)
}

/** Returns the annotation's list with these entries in place of any others for the same id. */
function withEntries(
  body: KubeObject,
  operator: string,
  name: 'approve' | 'trigger',
  added: readonly string[],
): Record<string, string> {
  const kept = entriesIn(body, operator, name).filter((entry) => !added.map(idInEntry).includes(idInEntry(entry)))
  return { [`${operator}/${name}`]: [...kept.slice(-50), ...added].join(',') }
}

function operatorOf({ resource, body }: Target, given: string | undefined, likely: readonly string[]): string {
  const candidates = [likely, operatorsOn(resource, body), holdersOf(body)].map((names) => [...new Set(names)])
  const names = given === undefined ? (candidates.find((some) => some.length > 0) ?? []) : [given]
  if (names.length === 1) return names[0] as string
  throw new UsageError(
    names.length > 1
      ? `Several operators handle ${labelOf(body)}: ${names.join(', ')}. Choose one with --operator.`
      : `${labelOf(body)} does not show which operator handles it. Name that with --operator.`,
  )
}

const needsId = (what: string): UsageError => new UsageError(`Name the object and then ${what}.`)

export const approve: Command = defineCommand({
  summary: 'Approve what a handler waits for',
  usage: '<kind>/<name> [name] <id>',
  example: 'database/orders go',
  details: 'The approval is for the spec as it is now. An edit of the spec voids it, until the next step has begun.',
  flags: FLAGS,
  async run(args, flags): Promise<void> {
    const id = args.at(-1)
    if (args.length < 2) throw needsId('the approval, as in database/orders go')
    await ask(args.slice(0, -1), flags, (target) => {
      const { resource, body } = target
      const pending = recordsOn(resource, body).flatMap(({ operator, handler, progress }) =>
        pendingWaitsIn(progress.work).flatMap(([other, wait]) =>
          wait.type === 'approval' && operator === (flags.operator ?? operator)
            ? { site: { body, operator, handler, id: other }, wait }
            : [],
        ),
      )
      const chosen = pending.filter(({ site }) => site.id === id)
      if (chosen.length === 0)
        throw new KeelsonError(
          sanitize(
            `${labelOf(body)} does not wait for the approval '${id}'. It waits for ${pending.map(({ site }) => `'${site.id}'`).join(' and ') || 'none. If the wait has timed out, run keelson retry first'}.`,
          ),
        )
      const operator = operatorOf(
        target,
        flags.operator,
        chosen.map(({ site }) => site.operator),
      )
      const handlers = chosen.map(({ site }) => `the ${site.handler.kind} handler '${site.handler.id}'`).join(' and ')
      return {
        annotations: withEntries(
          body,
          operator,
          'approve',
          chosen.map(({ site, wait }) => approvalOf(site, wait)),
        ),
        message: `Approved '${id}' for ${handlers} of ${labelOf(body)}.`,
      }
    })
  },
})

export const trigger: Command = defineCommand({
  summary: 'Run a timer now',
  usage: '<kind>/<name> [name] <timer>',
  example: 'database/orders backup',
  details:
    'The timer runs as soon as an operator sees the request. If there is no such timer, the operator posts an Event.',
  flags: FLAGS,
  async run(args, flags): Promise<void> {
    const id = args.at(-1)
    if (args.length < 2) throw needsId('the timer, as in database/orders backup')
    checkId(id, 'The timer')
    await ask(args.slice(0, -1), flags, (target) => {
      const timers = recordsOn(target.resource, target.body).filter(
        ({ handler }) => handler.kind === 'timer' && handler.id === id,
      )
      const operator = operatorOf(
        target,
        flags.operator,
        timers.map((record) => record.operator),
      )
      return {
        annotations: withEntries(target.body, operator, 'trigger', [`${id}=${randomUUID().slice(0, 8)}`]),
        message: `Asked ${operator} to run the timer '${id}' on ${labelOf(target.body)}.`,
      }
    })
  },
})

export const retry: Command = defineCommand({
  summary: 'Retry what has failed on an object',
  usage: '<kind>/<name> [name]',
  example: 'database/orders',
  details: 'Finished steps stay finished. A wait that has timed out begins again, and no wait is skipped.',
  flags: FLAGS,
  run: (args, flags) =>
    ask(args, flags, (target) => {
      const failing = recordsOn(target.resource, target.body).filter(
        ({ progress }) => progress.work?.error !== undefined,
      )
      const operator = operatorOf(
        target,
        flags.operator,
        failing.map((record) => record.operator),
      )
      return {
        annotations: { [`${operator}/retry`]: new Date().toISOString() },
        message: `Asked ${operator} to retry ${labelOf(target.body)}.`,
      }
    }),
})
