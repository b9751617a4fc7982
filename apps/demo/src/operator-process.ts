import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { styleText } from 'node:util'

export interface OperatorProcess {
  /** Resolves to its exit code, or to the signal that ended it. */
  readonly ended: Promise<number | string>
  end(signal: NodeJS.Signals): Promise<number | string>
}

const COMMAND = fileURLToPath(new URL('../bin/keelson.js', import.meta.resolve('keelson')))
const OPERATOR = fileURLToPath(import.meta.resolve('tenant-operator'))

/** `keelson run operator.ts`, with its log shown in ours. It is standalone, so that a restart waits for no Lease. */
export function startOperator(kubeconfig: string): OperatorProcess {
  const child = spawn(process.execPath, [COMMAND, 'run', OPERATOR, '--standalone', '--kubeconfig', kubeconfig], {
    stdio: ['ignore', 'inherit', 'pipe'],
    // Out of reach of Ctrl-C, which together with our SIGTERM would be a second signal.
    detached: true,
  })
  createInterface({ input: child.stderr }).on('line', (line) =>
    console.log(styleText('dim', `   operator | ${line.replace(/^\S+Z /, '')}`)),
  )
  const kill = (): boolean => child.kill('SIGKILL')
  process.once('exit', kill)
  const ended = once(child, 'close').then(() => {
    process.off('exit', kill)
    return child.exitCode ?? String(child.signalCode)
  })
  return {
    ended,
    end(signal): Promise<number | string> {
      child.kill(signal)
      return ended
    },
  }
}
