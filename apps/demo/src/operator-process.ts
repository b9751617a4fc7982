import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'

export interface OperatorProcess {
  /** Resolves to the process's exit code, or to the signal that ended the process. */
  readonly ended: Promise<number | string>
  end(signal: NodeJS.Signals): Promise<number | string>
}

const COMMAND = fileURLToPath(new URL('../bin/keelson.js', import.meta.resolve('keelson')))
const OPERATOR = fileURLToPath(new URL('operator.ts', import.meta.url))

/** Runs the `keelson` command, and returns what it prints. */
export async function keelson(kubeconfig: string, args: readonly string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, [COMMAND, ...args, '--kubeconfig', kubeconfig])).stdout
}

/** Starts `keelson run operator.ts`. The operator runs standalone, so that a restart does not wait for a Lease. */
export function startOperator(
  kubeconfig: string,
  onCloudCall: (line: string) => void,
  env: NodeJS.ProcessEnv = {},
): OperatorProcess {
  const args = [COMMAND, 'run', OPERATOR, '--standalone', '--quiet', '--kubeconfig', kubeconfig]
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
    // Detached, so that Ctrl-C does not reach the operator. Our SIGTERM would then be its second signal, on which it
    // exits at once.
    detached: true,
  })
  createInterface({ input: child.stdout }).on('line', onCloudCall)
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
