import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { styleText } from 'node:util'

export interface OperatorProcess {
  /** Resolves to the process's exit code, or to the signal that ended the process. */
  readonly ended: Promise<number | string>
  end(signal: NodeJS.Signals): Promise<number | string>
}

const COMMAND = fileURLToPath(new URL('../bin/keelson.js', import.meta.resolve('keelson')))
const OPERATOR = fileURLToPath(import.meta.resolve('tenant-operator'))

/**
 * Starts `keelson run operator.ts`, and shows its log in the demo's output. The operator runs standalone, so that a
 * restart does not wait for a Lease.
 */
export function startOperator(kubeconfig: string): OperatorProcess {
  const child = spawn(process.execPath, [COMMAND, 'run', OPERATOR, '--standalone', '--kubeconfig', kubeconfig], {
    stdio: ['ignore', 'inherit', 'pipe'],
    // Detached, so that Ctrl-C does not reach the operator. Our SIGTERM would then be its second signal, on which it
    // exits at once.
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
