import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { launch, runToEnd, testCluster, testProxy } from 'test-support'
import { expect } from 'vitest'
import { COMMAND, project } from './project.ts'

export const LASTING = { leaseDuration: '1h', renewDeadline: '50m', retryPeriod: '300ms' }
export const BRIEF = { leaseDuration: '4s', renewDeadline: '3s', retryPeriod: '300ms' }
export const isLeaseCall = ({ path }) => path.includes('/leases')

/** Replicas as processes. Their handlers note lines of the form `<replica> <what> <object>`. */
export async function fleet(handlers, options) {
  const cluster = await testCluster()
  const { cwd, ledger } = project(handlers)
  const { plane, namespace } = cluster
  const entries = () =>
    ledger()
      .map((line) => line.split(' '))
      .map(([replica, what, name]) => ({ replica, what, name }))
  const namesOf = (what, replica) =>
    new Set(
      entries().flatMap((entry) =>
        entry.what === what && entry.replica === (replica ?? entry.replica) ? entry.name : [],
      ),
    )

  function spawn(id, flags = [], kubeconfig = plane.kubeconfig) {
    const env = { KUBECONFIG: kubeconfig, REPLICA: id, OPTIONS: JSON.stringify(options) }
    const replica = launch(process.execPath, [COMMAND, 'run', 'operator.ts', '-n', namespace, ...flags], { cwd, env })
    return Object.assign(replica, { id, logs: (text) => expect.poll(() => replica.stderr).toContain(text) })
  }

  return {
    ...cluster,
    entries,
    namesOf,
    spawn,
    /** Behind a proxy of its own. Resolves once it is watching. */
    start: async (id, flags) => {
      const proxy = await testProxy()
      const replica = Object.assign(spawn(id, flags, proxy.kubeconfig), { proxy })
      await replica.logs('Started')
      return replica
    },
    note: (line) => appendFileSync(join(cwd, 'ledger'), `${line}\n`),
    open: (gate) => writeFileSync(join(cwd, gate), ''),
    command: (...args) => runToEnd(process.execPath, [COMMAND, ...args], { env: { KUBECONFIG: plane.kubeconfig } }),
    lease: () => cluster.admin.resource('coordination.k8s.io/v1/leases').get('cli.example.com', { namespace }),
    createMany: async (count) => {
      for (let from = 0; from < count; from += 50)
        await Promise.all(
          Array.from({ length: Math.min(50, count - from) }, (_, index) => cluster.create(`w${from + index}`)),
        )
    },
  }
}

/** The entries at which a call began on an object while another replica's was running. `<replica> died` ends its calls. */
export function overlapsIn(entries) {
  let running = []
  return entries.filter((entry) => {
    const { replica, what, name } = entry
    if (what === 'died') running = running.filter((call) => call.replica !== replica)
    if (what === 'ends')
      running.splice(
        running.findIndex((call) => call.replica === replica && call.name === name),
        1,
      )
    if (what === 'begins') running.push(entry)
    return what !== 'ends' && running.some((call) => call.name === name && call.replica !== replica)
  })
}
