// Runs the operator in a child process, and restarts that process when a file that it has loaded changes.

import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { type FSWatcher, watch } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { warn } from '../output.ts'

/** How long to wait for further file events before a restart. One save in an editor often causes several events. */
const DEBOUNCE_MS = 100
/** How long to wait after SIGTERM before sending SIGKILL. A process in an endless loop never handles SIGTERM. */
const STOP_MS = 5000

export function supervise(script: string, args: readonly string[], env: NodeJS.ProcessEnv): { stop(): Promise<void> } {
  const files = new Set<string>()
  const folders = new Map<string, FSWatcher>()
  let child: ChildProcess | undefined
  let timer: NodeJS.Timeout | undefined
  let restarts = Promise.resolve()
  let isStopped = false

  /** Watches a file through its directory, because an editor may save by replacing the file. */
  function watchFile(file: string): void {
    const folder = dirname(file)
    files.add(file)
    if (folders.has(folder)) return
    const watcher = watch(folder, (_, name) => {
      // While the operator is down, any source file triggers a restart, as the fix may be to add a missing file.
      if (!name || !(files.has(join(folder, name)) || (!child && /\.[cm]?[jt]s$/.test(name)))) return
      clearTimeout(timer)
      timer = setTimeout(() => restart(relative('', join(folder, name))), DEBOUNCE_MS)
    })
    folders.set(
      folder,
      watcher.on('error', () => folders.delete(folder)),
    )
  }

  function start(): void {
    // The child is detached so that Ctrl-C does not reach it. Otherwise our SIGTERM would be its second signal, which
    // cuts a graceful shutdown short.
    const started = fork(script, args, { env, detached: true, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] })
    started.on('message', (file: string) => watchFile(file))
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
    restarts = restarts.then(async () => {
      if (isStopped) return
      warn(`${cause} has changed. Restarting.`)
      await end()
      if (!isStopped) start()
    })
  }

  watchFile(join(process.cwd(), 'package.json'))
  start()
  return {
    async stop(): Promise<void> {
      isStopped = true
      clearTimeout(timer)
      for (const watcher of folders.values()) watcher.close()
      await restarts
      await end()
    },
  }
}
