// Reports where a stored state has come from, and what came with it.

import { debtsOf } from '@keelson/causation'
import { RECORD_KINDS } from '@keelson/progress'
import type { OperatorConfig, Reporting } from '../model/context.ts'
import type { ObjectKey } from '../model/served-kind.ts'
import { loggerFor, warnAbout } from '../report/channels.ts'
import { leftBehind, reportSkippedCleanup } from '../report/skipped-cleanup.ts'
import type { Decision } from './decide.ts'

/** Says where a state that has just been stored came from, unless it simply follows the last one. */
export function reportOrigin(
  context: Reporting & Pick<OperatorConfig, 'migrate'>,
  key: ObjectKey,
  { input, source, signed, backup, wasRolledBack }: Decision,
): void {
  if (wasRolledBack && key.kind.signer?.acceptsUnsigned === false)
    warnAbout(
      context,
      key,
      input.body,
      'StateRestored',
      'Another writer removed, rolled back or forged our state, so it was put back.',
    )
  else if (wasRolledBack)
    loggerFor(context, key).warn('Another writer removed or rolled back our state, so it was put back.')
  if (signed === 'invalid')
    warnAbout(
      context,
      key,
      input.body,
      'SignatureInvalid',
      'The state had a signature that is not valid. It was signed again, because signing.acceptUnsigned is set.',
    )
  if (source) loggerFor(context, key).info(`Took over the state from ${source}.`)
  // Kopf forgets a permanent failure when its cycle ends. Here it stays, and holds up what comes after.
  const failed =
    source && source === context.migrate?.name
      ? RECORD_KINDS.flatMap((kind) =>
          Object.entries(input.state[kind])
            .filter(([, { work }]) => work?.failed)
            .map(
              ([id, { work }]) =>
                `The ${kind} handler '${id}' had failed for good under ${source}: ${work?.error ?? 'no reason was stored'}`,
            ),
        )
      : []
  for (const failure of failed)
    warnAbout(
      context,
      key,
      input.body,
      'HandlerFailedForGood',
      `${failure.replace(/\.$/, '')}. It stays failed until the object is edited, or annotated with ${context.name}/retry.`,
    )
  const sets = source && backup ? debtsOf({ ...input, state: backup }).sets : []
  if (backup && sets.length > 0) {
    const message = `The object was restored with a new uid. It takes over only those of its old children that it declares and adopts.`
    reportSkippedCleanup(context, key, input.body, 'restored', message + leftBehind(context, backup.object.uid, sets))
  }
}
