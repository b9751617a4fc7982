// Builds the benchmark's operators, and runs each as a process whose CPU time and memory can be read.

import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { stripTypeScriptTypes } from 'node:module'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import type { Health } from 'keelson'

export const COMPARED = ['controller-runtime', 'keelson', 'kopf', 'floor'] as const
export type Contender = (typeof COMPARED)[number] | 'echo' | 'sized'

export interface Running {
  readonly ready: Promise<unknown>
  /** Returns the CPU seconds used so far and the peak resident memory in MB, as the kernel reports them. */
  usage(): { readonly cpu: number; readonly rss: number }
  /** Asks a Node.js process for its call count, heap size and health. With `heap`, it collects garbage first. */
  ask(
    question?: 'heap',
  ): Promise<{ readonly calls: number; readonly heap: number; readonly stall?: number; readonly health: Health }>
  stop(): Promise<unknown>
}

const APP = join(import.meta.dirname, '..')
const DIST = join(APP, 'dist')
const TICKS_PER_SECOND = 100

const commands = new Map<Contender, readonly string[]>()
const run = (cwd: string, program: string, ...args: string[]): unknown =>
  execFileSync(program, args, { cwd, stdio: ['ignore', 'ignore', 'inherit'] })

/** Builds a contender, unless that is done, and returns the command that starts it. */
export function commandOf(contender: Contender): readonly string[] {
  if (!commands.has(contender)) commands.set(contender, build(contender))
  return commands.get(contender) as string[]
}

function build(contender: Contender): string[] {
  mkdirSync(DIST, { recursive: true })
  const [out, source] = [join(DIST, contender), join(APP, `src/operators/${contender}.ts`)]
  const { PROFILE } = process.env
  const node = [process.execPath, '--expose-gc', ...(PROFILE ? ['--cpu-prof', `--cpu-prof-dir=${PROFILE}`] : [])]
  switch (contender) {
    case 'controller-runtime':
      run(join(APP, 'peers/controller-runtime'), 'go', 'build', '-o', out, '.')
      return [out]
    case 'kopf':
      run(APP, 'python3', '-m', 'venv', out)
      run(APP, join(out, 'bin/pip'), 'install', '--quiet', '--disable-pip-version-check', 'kopf==1.44.6')
      return [join(out, 'bin/kopf'), 'run', '--standalone', '--quiet', join(APP, 'peers/kopf/things.py')]
    case 'keelson':
      // This is how the image of `keelson init` builds and starts an operator.
      run(APP, process.execPath, '../../packages/keelson/bin/keelson.js', 'build', source, '--out', `${out}.mjs`)
      return [...node, `${out}.mjs`]
    case 'floor':
    case 'echo':
    case 'sized':
      writeFileSync(`${out}.js`, stripTypeScriptTypes(readFileSync(source, 'utf8')))
      return [...node, `${out}.js`]
  }
}

export function launch(contender: Contender, env: NodeJS.ProcessEnv): Running {
  const [program = '', ...args] = commandOf(contender)
  const isNode = program === process.execPath
  const child = spawn(program, args, {
    env: { ...env, KOPF_RUN_NAMESPACES: env.NAMESPACE, PYTHONDONTWRITEBYTECODE: '1' },
    stdio: isNode ? ['ignore', 'inherit', 'inherit', 'ipc'] : ['ignore', 'pipe', 'inherit'],
  })
  const ended = once(child, 'exit')
  let isStopped = false
  void ended.then(() => {
    if (!isStopped) throw new Error(`The ${contender} operator has ended by itself.`)
  })
  const proc = (name: string): string => readFileSync(`/proc/${child.pid}/${name}`, 'utf8')
  const ready = isNode ? once(child, 'message') : once(child.stdout as Readable, 'data')
  return {
    ready,
    usage(): ReturnType<Running['usage']> {
      const [user, system] = proc('stat').split(') ')[1]?.split(' ').slice(11, 13) ?? []
      return {
        cpu: (Number(user) + Number(system)) / TICKS_PER_SECOND,
        rss: Number(/VmHWM:\s+(\d+)/.exec(proc('status'))?.[1]) / 1024,
      }
    },
    async ask(question): ReturnType<Running['ask']> {
      await ready
      child.send(question ?? 'calls')
      return (await once(child, 'message'))[0] as Awaited<ReturnType<Running['ask']>>
    },
    stop: () => ((isStopped = true), child.kill('SIGTERM'), ended),
  }
}
