// The Keelson operator that takes over from ../kopf/widgets.py, with the same handlers.

import { createOperator, type Operator, PermanentError, TemporaryError } from 'keelson'
import { fromKopf, type KopfOptions } from 'keelson/kopf'

const WIDGETS = 'test.example.com/v1/widgets'

interface Call {
  readonly namespace: string | undefined
  readonly name: string
  readonly spec: { readonly trouble?: Readonly<Record<string, string>> }
  readonly retry: number
}

function work(handler: string): (call: Call) => void {
  return ({ namespace, name, spec, retry }) => {
    console.log(JSON.stringify({ call: handler, namespace, name, retry }))
    const trouble = process.env.TROUBLE && spec.trouble?.[handler]
    if (trouble === 'retries') throw new TemporaryError('Not yet.', { delay: '2s' })
    if (trouble === 'fails') throw new PermanentError('Never.')
  }
}

const operator: Operator = createOperator({
  name: 'successor.example.com',
  migrate: fromKopf(JSON.parse(process.env.FROM_KOPF ?? '{}') as KopfOptions),
})

operator.on.create(WIDGETS, 'allocate', work('allocate'))
operator.on.create(WIDGETS, 'install', async ({ step, ...call }) => {
  await step({ id: 'schema', formerly: 'install.<locals>.schema' }, ({ retry }) => work('schema')({ ...call, retry }))
  await step('data', ({ retry }) => work('data')({ ...call, retry }))
})
operator.on.field(WIDGETS, { id: 'resize', field: 'spec.size' }, work('resize'))
operator.on.update(WIDGETS, 'sync', work('sync'))
operator.on.update(WIDGETS, 'notify', work('notify'))
operator.on.resume(WIDGETS, 'reattach', work('reattach'))
operator.on.delete(WIDGETS, 'dns', work('dns'))
operator.on.delete(WIDGETS, 'disk', work('disk'))

export default operator
