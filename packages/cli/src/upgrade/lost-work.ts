// Finds the unfinished work that no handler of the new release would continue. No I/O.

import type { ApiResource } from '@keelson/contracts'
import { internalsOf, type Operator } from '@keelson/operator'
import type { KubeObject } from '@keelson/patch'
import { chooseKinds } from '@keelson/registry'
import { labelOf } from '../cluster.ts'
import { recordsOn } from '../objects.ts'
import type { Finding } from './compare-crds.ts'

export function lostWorkOn(operator: Operator, resource: ApiResource, body: KubeObject): Finding[] {
  const { handlers } = internalsOf(operator).registry
  return recordsOn(resource, body).flatMap(({ operator: name, handler: { kind, id }, progress }): Finding[] => {
    if (name !== operator.name || !(progress.work ?? progress.owed)) return []
    // The new release may handle the kind in a version that the cluster does not have yet.
    const isContinued = handlers.some(
      (handler) =>
        handler.kind === kind &&
        (handler.id === id || handler.formerly.includes(id)) &&
        chooseKinds({ ...handler, selector: { ...handler.selector, version: undefined } }, [resource], false).length >
          0,
    )
    const message =
      `The ${kind} handler '${id}' is gone, but has unfinished work on ${labelOf({ ...body, kind: resource.kind })}. ` +
      `Let it finish first, or give its successor the option formerly: '${id}'.`
    return isContinued ? [] : [{ path: `handlers/${kind}/${id}`, severity: 'breaking', message }]
  })
}
