// Says whether an operator with `signing` refuses an object's stored state.

import type { KubeObject } from '@keelson/client'
import type { ApiResource, Client } from '@keelson/contracts'
import { stateSigner } from '@keelson/progress'
import type { OperatorConfig } from '@keelson/runner'

/** Without the operator's keys, only its Event tells that it has refused the state. */
export async function distrustIn(
  client: Client,
  body: KubeObject,
  config: Pick<OperatorConfig, 'signer'> | undefined,
  operator: string,
  resource: ApiResource,
  text: string | undefined,
): Promise<string[]> {
  const signer = config?.signer && stateSigner(config.signer, operator, resource)
  if (signer) {
    const signed = text === undefined ? 'current' : signer.check(text)
    const isHeld = !signer.acceptsUnsigned && (signed === 'unsigned' || signed === 'invalid')
    return isHeld
      ? [
          `The object is held, and what follows may be forged: the state's signature is ${signed === 'unsigned' ? 'missing' : 'not valid'}.`,
        ]
      : []
  }
  const fieldSelector = `involvedObject.uid=${body.metadata.uid},reason=CannotHandle`
  const { items = [] } = await client
    .resource('v1/events')
    .list({ namespace: body.metadata.namespace ?? 'default', fieldSelector })
    .catch(() => ({ items: undefined }))
  const { message, lastTimestamp } = items.findLast((event) => String(event.message).startsWith('Cannot trust')) ?? {
    message: undefined,
    lastTimestamp: undefined,
  }
  return typeof message === 'string' ? [`At ${String(lastTimestamp)} an operator reported: ${message}`] : []
}
