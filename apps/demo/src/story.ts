// Takes a Shop from its creation to its deletion. Each step waits for what it claims, and fails if that does not come.

import { setTimeout } from 'node:timers/promises'
import { styleText } from 'node:util'
import type { ControlPlaneInfo } from '@keelson/control-plane'
import { type Client, KeelsonError } from 'keelson'
import { Deployment } from 'keelson/kinds'
import { keelson, type OperatorProcess, startOperator } from './operator-process.ts'
import { Shop } from './operator.ts'
import { runWorkloads } from './workload-runner.ts'

const PATIENCE_MS = 40_000
const BOOKS = { metadata: { name: 'books', namespace: 'default' } }

export function announce(text: string): void {
  console.log(`\n${styleText('bold', `== ${text}`)}`)
}

const show = (source: string, text: string): void =>
  console.log(`   ${styleText('dim', `${source.padEnd(7)} |`)} ${text}`)

async function until<Value>(what: string, look: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(100)) {
    const value = await look()
    if (value) return value
  }
  throw new KeelsonError(`It has waited in vain for ${what}.`)
}

/** Returns the running operator. */
export async function tellStory(client: Client, { kubeconfig }: ControlPlaneInfo): Promise<OperatorProcess> {
  const [shops, crds] = [client.resource(Shop), client.resource('customresourcedefinitions')]
  await crds.waitFor(await crds.create(Shop.crd()), 'Established')
  const calls: string[] = []
  const onCloudCall = (line: string): void => (calls.push(line), show('cloud', line))
  const callsOf = (start: string): number => calls.filter((line) => line.startsWith(start)).length

  /** Runs a command until it prints what is expected. The Events are left out, to keep the demo short. */
  async function command(line: string, expected: string): Promise<void> {
    console.log(`   ${styleText('green', `$ keelson ${line}`)}`)
    const output = await until(`'${expected}' from keelson ${line}`, async () => {
      const [text = ''] = (await keelson(kubeconfig, line.split(' '))).split('\nEvents\n')
      return text.includes(expected) ? text : undefined
    })
    console.log(output.trim().replaceAll(/^(?=.)/gm, '   '))
  }

  announce('Create the Shop "books", and kill the operator in the middle of its second step')
  const first = startOperator(kubeconfig, onCloudCall, { DEMO_HANGS: 'yes' })
  await shops.create({ ...BOOKS, spec: { version: '1' } })
  await until('the second step', () => callsOf('loading'))
  show('demo', `the operator has ended by ${await first.end('SIGKILL')}`)

  announce('Start it again: the finished step is not repeated')
  const second = startOperator(kubeconfig, onCloudCall)
  await until('the schema', () => callsOf('loaded'))
  if (callsOf('created') !== 1) throw new KeelsonError('The server was not created exactly once.')

  announce('The children come in order: the Deployment waits for the migration')
  await command('explain shop/books', 'its creation waits for Job')
  if (await client.resource(Deployment).find(BOOKS))
    throw new KeelsonError('The Deployment has not waited for the Job.')
  void runWorkloads(client, (workload) => show('cluster', `${workload} has succeeded`))
  await shops.waitFor(BOOKS, 'Ready', { timeout: PATIENCE_MS })
  show('cluster', 'Shop books is Ready')

  announce('Delete the Shop: its database stays until a person approves')
  await shops.delete(BOOKS)
  await command('status', "approval 'drop'")
  if (callsOf('deleted') > 0) throw new KeelsonError('The server was deleted without an approval.')
  await command('approve shop/books drop', 'drop')
  await until('the Shop to go', async () => callsOf('deleted') === 1 && !(await shops.find(BOOKS)))
  show('cluster', 'Shop books has gone')
  return second
}
