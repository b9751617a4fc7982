// Says whether an operator with `signing` refuses an object's stored state.

import type { ApiResource } from '@keelson/contracts'
import { stateSigner } from '@keelson/progress'
import type { OperatorConfig } from '@keelson/runner'
import type { Happening } from './timeline.ts'

/** The command may not have the signing keys, so it learns from the operator's Event that a state was refused. */
export function distrustIn(
  timeline: readonly Happening[],
  config: Pick<OperatorConfig, 'signer'> | undefined,
  operator: string,
  resource: ApiResource,
  text: string | undefined,
): string[] {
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
  const { message, time } = timeline.findLast((event) => event.message.startsWith('Cannot trust')) ?? {}
  return message ? [`At ${time} an operator reported: ${message}`] : []
}
