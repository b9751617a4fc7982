import { ConfigError } from '@keelson/contracts'
import { crdsOf } from '@keelson/schema'
import { type Command, defineCommand, print } from '../command.ts'
import { loadOperator } from '../load.ts'

export const manifests: Command = defineCommand({
  summary: 'Print the CRDs of its resources, for: kubectl apply -f -',
  argument: ['file', 'operator.ts'],
  flags: {},
  async run(file): Promise<void> {
    const { resources } = await loadOperator(file)
    const crds = crdsOf(resources)
    if (crds.length === 0)
      throw new ConfigError(`${file} handles no resource made with defineResource, so there is no CRD to print.`)
    const { dump } = await import('js-yaml')
    await print(crds.map((crd) => `---\n${dump(crd, { noRefs: true })}`).join(''))
  },
})
