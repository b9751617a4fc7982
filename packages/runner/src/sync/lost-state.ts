// Ends the deletion of an object whose stored state could not be read.

import { parentLabelOf } from '@keelson/apply/internal'
import { overridesOf } from '@keelson/causation'
import { ofKind } from '@keelson/registry'
import type { ChildWriting } from '../handlers/children/open.ts'
import { sweepChildren } from '../handlers/children/prune.ts'
import { searchChildren } from '../handlers/children/search.ts'
import type { Reporting } from '../model/context.ts'
import type { Body, ObjectKey } from '../model/served-kind.ts'
import { reportSkippedCleanup } from '../report/skipped-cleanup.ts'

/** Deletes the children that can be found without an inventory. Rejects if one cannot be deleted. */
export async function cleanUpWithoutState(context: ChildWriting, key: ObjectKey, body: Body): Promise<void> {
  if (overridesOf(body, context.name).skipsCleanup) return
  for (const handler of ofKind(key.kind.handlers, 'generate')) {
    const children = await searchChildren(context, key, body, handler, context.stopping)
    if (children?.unowned) await sweepChildren(context, key, body, { id: handler.id, children })
  }
}

/** Names what only the state could have told. */
export function reportLostState(context: Reporting, key: ObjectKey, body: Body): void {
  const { handlers } = key.kind
  const doubts = [
    ofKind(handlers, 'generate').length > 0
      ? `Children with the label ${parentLabelOf(context.name)}=${body.metadata.uid} may be left behind, in other namespaces or of kinds that the option 'kinds' lacks.`
      : [],
    ofKind(handlers, 'delete').some(({ outlastsMismatch }) => outlastsMismatch)
      ? "A delete handler with onMismatch: 'keep' was called only if the object still matched it."
      : [],
  ].flat()
  if (doubts.length > 0)
    reportSkippedCleanup(
      context,
      key,
      body,
      'state-lost',
      `Released the object without its stored state, which could not be used. ${doubts.join(' ')}`,
    )
}
