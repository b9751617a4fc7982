import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { isatty } from 'node:tty'
import { ConfigError } from '@keelson/contracts'
import type { Credentials } from './access.ts'
import { isTrue, parseYaml } from './kubeconfig-file.ts'

export interface ExecConfig {
  readonly apiVersion?: string
  readonly command?: string
  readonly args?: readonly string[] | null
  readonly env?: readonly { readonly name: string; readonly value: string }[] | null
  readonly installHint?: string
  readonly provideClusterInfo?: boolean | string
  readonly interactiveMode?: 'Never' | 'IfAvailable' | 'Always'
}

interface ExecStatus {
  readonly token?: string
  readonly clientCertificateData?: string
  readonly clientKeyData?: string
  readonly expirationTimestamp?: string
}

const MAX_OUTPUT = 2 ** 20

/** Runs an exec credential plugin. The plugin's standard output is secret, so no error message quotes it. */
export async function runExecPlugin(
  config: ExecConfig,
  { folder, clusterInfo, signal }: { folder: string; clusterInfo: object; signal: AbortSignal },
): Promise<Credentials> {
  const { command, apiVersion = 'client.authentication.k8s.io/v1' } = config
  if (!command) throw new ConfigError("The kubeconfig's exec plugin has no 'command'. Add one.")
  const interactive = config.interactiveMode !== 'Never' && isatty(0)
  const spec = { interactive, cluster: isTrue(config.provideClusterInfo) ? clusterInfo : undefined }
  const env = {
    ...process.env,
    ...Object.fromEntries((config.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion, kind: 'ExecCredential', spec }),
  }
  const failed = (problem: string, fix = 'Run it by hand to see why; you may need to log in again.'): ConfigError =>
    new ConfigError(`The credential plugin '${command}' ${problem}. ${fix}`)

  // The plugin inherits standard error, as in kubectl, because plugins print login prompts and their errors there.
  const child = spawn(/[/\\]/.test(command) ? resolve(folder, command) : command, config.args ?? [], {
    env,
    signal,
    killSignal: 'SIGKILL',
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
  })
  let output = ''
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    output += chunk
    if (output.length > MAX_OUTPUT) {
      child.kill('SIGKILL')
      child.stdout.destroy()
    }
  })
  try {
    await once(child, 'close')
  } catch (error) {
    child.stdout.destroy()
    signal.throwIfAborted()
    throw failed(`cannot be started (${(error as NodeJS.ErrnoException).code})`, config.installHint ?? 'Install it.')
  }
  if (output.length > MAX_OUTPUT) throw failed('printed more than 1 MiB, which is no ExecCredential')
  if (child.exitCode !== 0) throw failed(`ended with ${child.exitCode ?? child.signalCode}`)

  const { token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp } = statusIn(output)
  if (!token && !(cert && key)) throw failed('printed no ExecCredential with a token or a certificate and key')
  const expiresAt = expirationTimestamp ? new Date(expirationTimestamp) : undefined
  return { token, expiresAt, ...(cert && key ? { cert, key } : {}) }
}

function statusIn(output: string): ExecStatus {
  try {
    return (parseYaml(output) as { status?: ExecStatus }).status ?? {}
  } catch {
    return {}
  }
}
