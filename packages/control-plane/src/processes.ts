import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import type { Socket } from 'node:net'
import { basename, join } from 'node:path'

export interface Program {
  readonly name: string
  readonly isRunning: boolean
  /** Returns the last lines that the program printed. */
  logTail(): string
  stop(signal?: NodeJS.Signals): Promise<void>
}

export interface Supervisor {
  start(program: string, args: readonly string[]): Program
  /** Ends every program and removes the folder. */
  close(): Promise<void>
}

// The script of the process that cleans up after this one. No exit hook runs after SIGKILL or a native crash, but the
// system always closes a dead process's pipes. So the reaper waits for the end of its standard input, and then kills
// the programs and removes the folder.
const REAPER = `
const pids = new Set()
require('node:readline').createInterface({ input: process.stdin })
  .on('line', (line) => (line[0] === '+' ? pids.add(line.slice(1)) : pids.delete(line.slice(1))))
  .on('close', () => {
    for (const pid of pids) try { process.kill(Number(pid), 'SIGKILL') } catch {}
    require('node:fs').rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 10 })
  })`

/** Runs programs that cannot outlive this process and do not keep it alive. Their logs go into `folder`. */
export function supervise(folder: string): Supervisor {
  // The reaper and the programs are detached, so that Ctrl-C reaches only this process. This process may still need the
  // API server while it shuts down.
  const reaper = spawn(process.execPath, ['--input-type=commonjs', '-e', REAPER, folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: {},
  })
  reaper.unref()
  const reaperInput = (reaper.stdin as Socket).unref().on('error', () => {})
  const programs: Program[] = []

  return {
    start(path: string, args: readonly string[]): Program {
      const name = basename(path)
      const logFile = join(folder, `${name}.log`)
      const log = openSync(logFile, 'a')
      // The program does not inherit our environment, because etcd reads ETCD_* variables and Go honours proxy
      // settings. GOGC makes Go collect garbage less often, which leaves more of a small machine's CPU to the tests.
      const env = { GOGC: '400', GOMEMLIMIT: '1500MiB' }
      const child = spawn(path, args, { cwd: folder, detached: true, stdio: ['ignore', log, log], env })
      closeSync(log)
      child.unref()
      let spawnError: Error | undefined
      child.on('error', (error) => (spawnError = error)).on('exit', () => reaperInput.write(`-${child.pid}\n`))
      if (child.pid !== undefined) reaperInput.write(`+${child.pid}\n`)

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
      await end(reaper, () => reaperInput.end())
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
