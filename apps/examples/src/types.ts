// The type checker is this file's test: each value has exactly the stated type, and each marked line must not compile.

import { createOperator, type DeepReadonly, defineResource } from 'keelson'
import { z } from 'zod'

type Same<Left, Right> = (<T>() => T extends Left ? 1 : 2) extends <T>() => T extends Right ? 1 : 2 ? true : false
const hasType =
  <Wanted>() =>
  <Actual>(value: Actual, ..._mismatch: Same<Actual, Wanted> extends true ? [] : [never]): Actual =>
    value

const Site = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Site',
  spec: z.object({
    replicas: z.number(),
    tier: z.enum(['free', 'paid']).default('free'),
    tls: z.object({ hosts: z.array(z.string()) }).optional(),
  }),
  status: z.object({ url: z.string() }),
})

const { on } = createOperator({ name: 'sites.example.com' })

on.create(Site, 'types', async ({ spec, body, status, step, patch }) => {
  hasType<'free' | 'paid'>()(spec.tier)
  hasType<'free' | 'paid' | undefined>()(body.spec.tier)
  hasType<string | undefined>()(status.url)
  hasType<{ at: string }>()(await step('time', () => ({ at: new Date() })))
  patch.merge({ status: { url: null }, spec: { tls: spec.tls } })
  // @ts-expect-error The status has no such member.
  patch.merge({ status: { uri: 'x' } })
  // @ts-expect-error Bodies are read-only.
  body.spec.replicas = 2
})

on.update(Site, { id: 'required', field: 'spec.replicas' }, ({ before }) => hasType<number>()(before))
on.update(Site, { id: 'optional', field: 'spec.tls.hosts' }, ({ after }) =>
  hasType<DeepReadonly<string[]> | undefined>()(after),
)
on.update(Site, { id: 'label', field: ['metadata', 'labels', 'a.b/c'] }, ({ after }) =>
  hasType<string | undefined>()(after),
)
on.update(Site, 'whole', ({ before }) => hasType<number>()(before.spec.replicas))
on.update('v1/configmaps', { id: 'untyped', field: 'data.anything' }, ({ after }) => hasType<unknown>()(after))
// @ts-expect-error The spec has no such field.
on.update(Site, { id: 'wrong', field: 'spec.replica' }, () => {})
