import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { onTestFinished } from 'vitest'

/** Starts a program that cannot outlive the test. `ended` resolves to its exit code, or to the signal that ended it. */
export function launch(program, args, options = {}) {
  const child = spawn(program, args, { ...options, env: { ...process.env, NO_COLOR: '1', ...options.env } })
  const running = {
    stdout: '',
    stderr: '',
    type: (text) => child.stdin.write(text),
    kill: (signal) => child.kill(signal),
    ended: once(child, 'close').then(() => child.exitCode ?? child.signalCode),
  }
  child.stdout.on('data', (chunk) => (running.stdout += chunk))
  child.stderr.on('data', (chunk) => (running.stderr += chunk))
  onTestFinished(() => void child.kill('SIGKILL'))
  return running
}

export async function runToEnd(program, args, options) {
  const running = launch(program, args, options)
  const code = await running.ended
  return { code, stdout: running.stdout, stderr: running.stderr }
}
