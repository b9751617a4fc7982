import { hostname } from 'node:os'
import { KeelsonError, parseDuration } from '@keelson/contracts'
import * as peering from '@keelson/peering'
import { withClient } from '../cluster.ts'
import { CLUSTER_FLAGS, type Command, defineCommand, UsageError } from '../command.ts'
import { print } from '../output.ts'

const TARGET_FLAGS = {
  ...CLUSTER_FLAGS,
  namespace: {
    short: 'n',
    value: 'name',
    help: "Where the operator's Leases are; default: the one namespace that has any",
  },
} as const

export const freeze: Command = defineCommand({
  summary: 'Pause all replicas of an operator for a time',
  usage: '<name>',
  example: 'databases.example.com --for 10m',
  details: "The name is the operator's, or that of its peering. The command ends when no replica acts any more.",
  flags: {
    for: { short: 't', value: 'duration', help: 'How long, such as 10m; required' },
    message: { short: 'm', value: 'text', help: "The reason, for the replicas' logs" },
    timeout: { value: 'duration', help: 'How long to wait for running handlers; default: 1m' },
    ...TARGET_FLAGS,
  },
  async run([name = ''], flags): Promise<void> {
    if (flags.for === undefined) throw new UsageError('Say how long the freeze lasts, as in: --for 10m')
    const order = {
      name,
      namespace: flags.namespace,
      message: flags.message,
      by: `${process.env.USER ?? 'someone'}@${hostname()}`,
      duration: parseDuration(flags.for, '--for'),
      timeout: parseDuration(flags.timeout ?? '1m', '--timeout'),
    }
    const { namespace, until, busy } = await withClient(flags, (client) => peering.freeze(client, order))
    const frozen = `${name} in namespace '${namespace}' is frozen until ${until.toISOString()}`
    if (busy.length > 0)
      throw new KeelsonError(`${frozen}, but calls are still running on ${busy.join(', ')}. The log there names them.`)
    await print(`${frozen}. To end that sooner: keelson resume ${name} -n ${namespace}\n`)
  },
})

export const resume: Command = defineCommand({
  summary: 'End a freeze',
  usage: '<name>',
  example: 'databases.example.com',
  flags: TARGET_FLAGS,
  async run([name = ''], flags): Promise<void> {
    const wasFrozen = await withClient(flags, (client) => peering.resume(client, { name, namespace: flags.namespace }))
    await print(wasFrozen ? `${name} resumes.\n` : `${name} was not frozen.\n`)
  },
})
