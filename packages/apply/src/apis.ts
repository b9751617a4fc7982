import type { Client, ResourceClient } from '@keelson/contracts'
import type { ChildRef } from './types.ts'

const KNOWN = new WeakMap<Client, Map<string, ResourceClient>>()
/** An inventory is untrusted input, and may name any number of kinds. */
const MAX_KINDS = 500

/** Returns the client for a kind. Reusing it saves building its methods, and its search in API discovery. */
export function apiFor(client: Client, { apiVersion, kind }: ChildRef): ResourceClient {
  let apis = KNOWN.get(client)
  if (!apis || apis.size > MAX_KINDS) KNOWN.set(client, (apis = new Map<string, ResourceClient>()))
  const key = `${apiVersion} ${kind}`
  let api = apis.get(key)
  if (!api) apis.set(key, (api = client.resource({ apiVersion, kind })))
  return api
}
