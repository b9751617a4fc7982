import { createClient } from '@keelson/client'
import type { Client } from '@keelson/contracts'
import type { CLUSTER_FLAGS, Values } from './command.ts'

export async function withClient<Result>(
  { kubeconfig, context }: Values<typeof CLUSTER_FLAGS>,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = await createClient({ kubeconfig, context })
  try {
    return await use(client)
  } finally {
    await client.close()
  }
}

export function labelOf({
  kind,
  metadata,
}: {
  readonly kind?: string
  readonly metadata: { readonly namespace?: string; readonly name?: string }
}): string {
  return `${kind} ${metadata.namespace ? `${metadata.namespace}/` : ''}${metadata.name}`
}
