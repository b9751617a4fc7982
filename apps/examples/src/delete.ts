import { defineResource, type Operator, PermanentError } from 'keelson'
import { z } from 'zod'

export interface Disks {
  backUp(name: string): Promise<void>
  drop(name: string): Promise<void>
}

export const Volume = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Volume',
  spec: z.object({ policy: z.enum(['Retain', 'Delete']).default('Retain') }),
})

export function register(operator: Operator, disks: Disks): void {
  operator.on.delete(Volume, 'teardown', async ({ name, spec, specProblem, step }) => {
    if (specProblem) throw new PermanentError(`Mend the spec, so that its policy can be trusted: ${specProblem}`)
    await step('backup', () => disks.backUp(name))
    if (spec.policy === 'Delete') await step('drop', () => disks.drop(name))
  })
}
