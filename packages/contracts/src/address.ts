// What the operator's listening ports share.

import { ConfigError, messageOf } from './errors.ts'

interface Address {
  readonly port?: number
  readonly host?: string
}

/** `option` names the one that holds the address. */
export function checkAddress({ port, host }: Address, option: string): void {
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65_535))
    throw new ConfigError(
      `${option}.port is ${JSON.stringify(port)}. Use a number up to 65535, or 0 for any free port.`,
    )
  if (host !== undefined && (typeof host !== 'string' || !/^[\w.:-]+$/.test(host)))
    throw new ConfigError(`${option}.host is ${JSON.stringify(host)}. Use a host name or an IP address.`)
}

export function listenFailure(cause: unknown, { port, host }: Address, option: string): ConfigError {
  const fix = (cause as { code?: string }).code === 'EADDRINUSE' ? 'Stop what uses it, or choose' : 'Choose'
  return new ConfigError(
    `Cannot listen on ${host ?? ''}:${port} for ${option}: ${messageOf(cause)}. ${fix} another address.`,
    { cause },
  )
}
