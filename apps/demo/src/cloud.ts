// Stands in for a cloud's API. It prints each call, so that the demo can count them.

import { setTimeout } from 'node:timers/promises'

export async function createServer(name: string, _options: { readonly idempotencyKey: string }): Promise<string> {
  console.log(`created the server ${name}.db.example.com`)
  return `${name}.db.example.com`
}

export async function loadSchema(host: string): Promise<void> {
  console.log(`loading the schema into ${host}`)
  // The demo kills its first operator during this call, and must not race with the call's end.
  if (process.env.DEMO_HANGS) await setTimeout(60_000)
  console.log('loaded the schema')
}

export async function deleteServer(name: string): Promise<void> {
  console.log(`deleted the server ${name}.db.example.com`)
}
