// Runs the operator's replicas as real processes, each behind its own fault proxy.

import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { type FaultProxy, startFaultProxy } from '@keelson/control-plane'
import type { Rig } from '../rig.ts'
import { append } from './ledger.ts'

export interface Replica {
  readonly proxy: FaultProxy
  /** Kills the replica's process, and starts a new process in its place. */
  kill(): Promise<void>
  suspend(ms: number): Promise<void>
}

export interface Fleet extends AsyncDisposable {
  readonly replicas: readonly Replica[]
}

export interface FleetPlan {
  readonly name: string
  readonly replicas: number
  readonly shards: number
  /** The folder that holds the ledger and the logs. */
  readonly folder: string
  readonly plant: string | undefined
  readonly onViolation: (message: string) => void
}

export async function startFleet(rig: Rig, plan: FleetPlan): Promise<Fleet> {
  await using stack = new AsyncDisposableStack()
  const replicas: Replica[] = []
  for (let seat = 0; seat < plan.replicas; seat++) {
    const proxy = stack.adopt(await startFaultProxy(rig.plane.info), (own) => own.stop())
    replicas.push(stack.use(replicaOn(rig, plan, proxy, `${plan.name}${seat}`)))
  }
  const owned = stack.move()
  return { replicas, [Symbol.asyncDispose]: () => owned.disposeAsync() }
}

function replicaOn(rig: Rig, plan: FleetPlan, proxy: FaultProxy, seat: string): Replica & AsyncDisposable {
  const ledger = join(plan.folder, 'ledger')
  let lives = 0
  let current = launch()

  function launch(): { replica: string; child: ChildProcess; ended: Promise<unknown> } {
    const replica = `${seat}-${++lives}`
    const log = openSync(join(plan.folder, `${replica}.log`), 'a')
    const env = {
      ...rig.pod,
      KUBERNETES_SERVICE_PORT: new URL(proxy.server).port,
      LEDGER: ledger,
      REPLICA: replica,
      SHARDS: String(plan.shards),
      CAN_OWN: String(rig.plane.info.hasControllerManager),
      PLANT: plan.plant,
    }
    const execArgv = ['--expose-gc', ...(plan.plant ? ['--import', join(import.meta.dirname, 'planting.ts')] : [])]
    const child = fork(join(import.meta.dirname, 'operator.ts'), { env, execArgv, stdio: ['ignore', log, log, 'ipc'] })
    closeSync(log)
    const ended = once(child, 'exit').then(([code, signal]) => {
      append(ledger, { what: 'died', replica })
      if (child.killed) return
      // A replica that cannot reach the API server at startup is expected to exit, and a kubelet would restart it. Only
      // an exit after a successful start is a violation.
      if (readFileSync(join(plan.folder, `${replica}.log`), 'utf8').includes('Started'))
        plan.onViolation(`${replica} ended by itself, with ${String(code ?? signal)}`)
      current = launch()
    })
    return { replica, child, ended }
  }

  async function end(signal: NodeJS.Signals): Promise<void> {
    const { child, ended } = current
    child.kill(signal)
    await ended
  }

  return {
    proxy,
    async kill(): Promise<void> {
      await end('SIGKILL')
      current = launch()
    },
    async suspend(ms): Promise<void> {
      const { replica, child } = current
      const isRunning = (): boolean => (child.exitCode ?? child.signalCode) === null
      if (!isRunning() || !child.pid) return
      process.kill(child.pid, 'SIGSTOP')
      // The signal takes a moment to arrive.
      await setTimeout(100)
      append(ledger, { what: 'suspended', replica })
      await setTimeout(ms)
      append(ledger, { what: 'resumed', replica })
      if (isRunning()) process.kill(child.pid, 'SIGCONT')
    },
    [Symbol.asyncDispose]: () => end('SIGTERM'),
  }
}
