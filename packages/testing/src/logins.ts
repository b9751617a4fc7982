import { ConfigError, type Login } from '@keelson/contracts'
import type { LoginHandler } from '@keelson/registry'

/**
 * Makes the login handlers fail if they name a server other than these, since the operator under test would then act on a
 * real cluster. Returns the function that undoes this.
 */
export function confineLogins(logins: readonly LoginHandler[], servers: readonly string[]): () => void {
  const original = [...logins]
  const confined = original.map((handler): LoginHandler => ({
    ...handler,
    async run(context): Promise<Login | undefined> {
      const login = (await handler.run(context)) as Login | undefined
      if (login?.server === undefined || servers.includes(login.server)) return login
      throw new ConfigError(
        `The login handler '${handler.id}' names the server ${login.server}, but a test uses only its own control plane. Do not register that handler in tests.`,
      )
    },
  }))
  Object.assign(logins, confined)
  return () => void Object.assign(logins, original)
}
