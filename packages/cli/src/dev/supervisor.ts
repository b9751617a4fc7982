// Keeps one process of the operator running, and starts it afresh when a file that it has loaded changes.

import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { type FSWatcher, watch } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { warn } from '../output.ts'

/** An editor's save is often several events. */
const SETTLE_MS = 100
/** A handler in an endless loop never lets a signal in. */
const STOP_MS = 5000

export function supervise(script: string, args: readonly string[], env: NodeJS.ProcessEnv): { stop(): Promise<void> } {
  const files = new Set<string>()
  const folders = new Map<string, FSWatcher>()
  let child: ChildProcess | undefined
  let timer: NodeJS.Timeout | undefined
  let turns = Promise.resolve()
  let isStopped = false

  /** Its folder is watched, as an editor may replace the file. */
  function follow(file: string): void {
    const folder = dirname(file)
    files.add(file)
    if (folders.has(folder)) return
    const watcher = watch(folder, (_, name) => {
      // While it is down, the mend may be a file that was missing.
      if (!name || !(files.has(join(folder, name)) || (!child && /\.[cm]?[jt]s$/.test(name)))) return
      clearTimeout(timer)
      timer = setTimeout(() => restart(relative('', join(folder, name))), SETTLE_MS)
    })
    folders.set(
      folder,
      watcher.on('error', () => folders.delete(folder)),
    )
  }

  function start(): void {
    // Out of reach of Ctrl-C, which together with our SIGTERM would be a second signal.
    const started = fork(script, args, { env, detached: true, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] })
    started.on('message', (file: string) => follow(file))
    started.on('exit', (code, signal) => {
      if (child !== started) return
      child = undefined
      warn(`The operator has ended with ${code ?? signal}. Save a file to start it again.`)
    })
    child = started
  }

  async function end(): Promise<void> {
    const ending = child
    child = undefined
    if (!ending?.kill('SIGTERM')) return
    const kill = (): boolean => ending.kill('SIGKILL')
    const deadline = setTimeout(kill, STOP_MS)
    process.once('exit', kill)
    await once(ending, 'exit')
    process.off('exit', kill)
    clearTimeout(deadline)
  }

  function restart(cause: string): void {
    turns = turns.then(async () => {
      if (isStopped) return
      warn(`${cause} has changed. Restarting.`)
      await end()
      if (!isStopped) start()
    })
  }

  follow(join(process.cwd(), 'package.json'))
  start()
  return {
    async stop(): Promise<void> {
      isStopped = true
      clearTimeout(timer)
      for (const watcher of folders.values()) watcher.close()
      await turns
      await end()
    },
  }
}
