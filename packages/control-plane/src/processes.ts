import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import type { Socket } from 'node:net'
import { basename, join } from 'node:path'

export interface Program {
  readonly name: string
  readonly isRunning: boolean
  /** The last lines that it printed. */
  logTail(): string
  stop(signal?: NodeJS.Signals): Promise<void>
}

export interface Supervisor {
  start(program: string, args: readonly string[]): Program
  /** Ends every program and removes the folder. */
  close(): Promise<void>
}

// No exit hook runs after SIGKILL or a native crash, but the system always closes a dead process's pipes.
// So a second process waits for the end of its input, and then cleans up.
const REAPER = `
const pids = new Set()
require('node:readline').createInterface({ input: process.stdin })
  .on('line', (line) => (line[0] === '+' ? pids.add(line.slice(1)) : pids.delete(line.slice(1))))
  .on('close', () => {
    for (const pid of pids) try { process.kill(Number(pid), 'SIGKILL') } catch {}
    require('node:fs').rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 10 })
  })`

/** Runs programs that cannot outlive this process, and do not keep it alive. Their logs go into `folder`. */
export function supervise(folder: string): Supervisor {
  // All are detached, so that Ctrl-C reaches only their user, which may still need the server while it stops.
  const reaper = spawn(process.execPath, ['--input-type=commonjs', '-e', REAPER, folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: {},
  })
  reaper.unref()
  const orders = (reaper.stdin as Socket).unref().on('error', () => {})
  const programs: Program[] = []

  return {
    start(path: string, args: readonly string[]): Program {
      const name = basename(path)
      const logFile = join(folder, `${name}.log`)
      const log = openSync(logFile, 'a')
      // Not our environment, because etcd reads ETCD_* variables and Go honours proxy settings.
      // Collecting garbage less often leaves more of a small machine to the tests.
      const env = { GOGC: '400', GOMEMLIMIT: '1500MiB' }
      const child = spawn(path, args, { cwd: folder, detached: true, stdio: ['ignore', log, log], env })
      closeSync(log)
      child.unref()
      let spawnError: Error | undefined
      child.on('error', (error) => (spawnError = error)).on('exit', () => orders.write(`-${child.pid}\n`))
      if (child.pid !== undefined) orders.write(`+${child.pid}\n`)

      const program: Program = {
        name,
        get isRunning(): boolean {
          return isAlive(child)
        },
        logTail: () => spawnError?.message ?? readFileSync(logFile, 'utf8').trimEnd().split('\n').slice(-8).join('\n'),
        stop: (signal = 'SIGKILL') => end(child, () => child.kill(signal)),
      }
      programs.push(program)
      return program
    },

    async close(): Promise<void> {
      await Promise.all(programs.map((program) => program.stop()))
      await end(reaper, () => orders.end())
    },
  }
}

function isAlive(child: ChildProcess): boolean {
  return child.pid !== undefined && child.exitCode === null && child.signalCode === null
}

async function end(child: ChildProcess, ask: () => unknown): Promise<void> {
  if (!isAlive(child)) return
  child.ref()
  ask()
  await once(child, 'exit')
}
