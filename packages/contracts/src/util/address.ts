// Validation and error messages for the addresses on which the operator listens.

import { ConfigError, messageOf } from '../errors/base.ts'

interface Address {
  readonly port?: number
  readonly host?: string
}

/** Throws a `ConfigError` for an invalid port or host. `option` is the option's name, for the error message. */
export function checkAddress(given: Address & { readonly address?: string }, option: string): void {
  const { port } = given
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65_535))
    throw new ConfigError(
      `${option}.port is ${JSON.stringify(port)}. Use a number up to 65535, or 0 for any free port.`,
    )
  for (const key of ['host', 'address'] as const) {
    const name = given[key]
    if (name !== undefined && (typeof name !== 'string' || !/^[\w.:-]+$/.test(name)))
      throw new ConfigError(`${option}.${key} is ${JSON.stringify(name)}. Use a host name or an IP address.`)
  }
}

export function listenFailure(cause: unknown, { port, host }: Address, option: string): ConfigError {
  const fix = (cause as { code?: string }).code === 'EADDRINUSE' ? 'Stop what uses it, or choose' : 'Choose'
  return new ConfigError(
    `Cannot listen on ${host ?? ''}:${port} for ${option}: ${messageOf(cause)}. ${fix} another address.`,
    { cause },
  )
}
