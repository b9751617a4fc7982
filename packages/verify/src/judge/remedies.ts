// The usual remedy for each kind of finding.

import type { Fault } from '../faults.ts'
import type { Finding } from '../types.ts'

const REPEAT =
  "This work runs again after such a fault, so make it safe to repeat. Give the outside system the step's `key`, derive names from the object, use apply in place of create, and accept that something is already there or already gone."
const MEMORY =
  'Keep nothing in memory that a later call needs. Return it from a step, or store it in the status. Use change handlers and not event handlers, which miss what happens while the operator is down.'

const BY_PROBLEM: Partial<Record<Finding['problem'], string>> = {
  'changed by a restart':
    'Declare the same children for the same spec. Give a child with a generated value `createOnly`, and keep times and counters out of children.',
  'endless writes': 'Write only what differs. A time or a counter in what a handler watches calls that handler again.',
  'never settles': 'Do not wait inside a handler. Use `wait` or `requeueAfter`.',
  crash: 'Handle the errors of connections and callbacks that outlive a call, and do not exit from a handler.',
  'accidental error': 'Handle this spec, or rule it out in the schema, or refuse it with a PermanentError.',
  'refused child':
    'Rule this spec out in the schema, or refuse it with a PermanentError. For a name that is too long, use `childName`.',
}

const BY_FAULT: Record<Fault['type'], string> = {
  'kill-before-record': `${REPEAT} A step helps only once its record is stored.`,
  'kill-after-write': `${REPEAT} ${MEMORY}`,
  'lose-reply': `A write that throws may have landed all the same. ${REPEAT}`,
  'fail-write': `Let the error of a write through, and leave the handler its retries. ${REPEAT}`,
  'late-watches': 'The cache can be behind. Read through `client` before a decision that is not made again.',
  'late-object':
    'The cache can be behind. Read through `client` before a decision that is not made again, or use a level-triggered handler that watches the other object.',
  restart: MEMORY,
  down: MEMORY,
  'down-across':
    'Edits can arrive as one, and an object can be edited and deleted before it is handled. Work out what to do from the present spec and from the outside system, and not from the number of calls.',
}

export function remedyFor(problem: Finding['problem'], fault: Fault | undefined): string {
  const unprovoked = 'This happens without any fault. Mend the handler, or add to the scenario what it needs.'
  return BY_PROBLEM[problem] ?? (fault ? BY_FAULT[fault.type] : unprovoked)
}
