import { createClient } from '@keelson/client'
import type { Client } from '@keelson/contracts'
import type { CLUSTER_FLAGS, Values } from './command.ts'

export function withClient<Result>(
  flags: Values<typeof CLUSTER_FLAGS>,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  return withLazyClient(flags, async (connect) => use(await connect()))
}

/** For a command that may not need a cluster: the kubeconfig is read only when `use` first calls `connect`. */
export async function withLazyClient<Result>(
  { kubeconfig, context }: Values<typeof CLUSTER_FLAGS>,
  use: (connect: () => Promise<Client>) => Promise<Result>,
): Promise<Result> {
  let client: Promise<Client> | undefined
  try {
    return await use(() => (client ??= createClient({ kubeconfig, context })))
  } finally {
    await client?.then(
      (opened) => opened.close(),
      () => {},
    )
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
