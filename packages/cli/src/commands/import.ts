import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { KeelsonError } from '@keelson/contracts'
import { withClient } from '../cluster.ts'
import { CLUSTER_FLAGS, type Command, defineCommand, UsageError } from '../command.ts'
import { isImported, moduleFor } from '../import/code.ts'
import { resourcesOf } from '../import/resources.ts'
import { crdsInCluster, crdsInFile, isFileName } from '../import/sources.ts'
import { print, sanitize } from '../output.ts'

export const importCrds: Command = defineCommand({
  summary: "Write typed resources for other people's CRDs",
  usage: '<CRD file or name>...',
  example: 'cert-manager.crds.yaml httproutes.gateway.networking.k8s.io --out imported.ts',
  details:
    'A file may hold several YAML documents, of which only the CRDs count. Anything else is the name of a CRD in the cluster.\n' +
    'Each resource is exported under its kind, in the version that kubectl would choose.',
  flags: {
    out: { value: 'file.ts', help: 'The file to write. Default: standard output' },
    ...CLUSTER_FLAGS,
  },
  async run(given, flags): Promise<void> {
    if (given.length === 0 || given.includes('-'))
      throw new UsageError('Name a CRD file, or a CRD in the cluster such as certificates.cert-manager.io.')
    const { out } = flags
    if (out !== undefined && existsSync(out) && !isImported(await readFile(out, 'utf8')))
      throw new KeelsonError(`${out} was not written by keelson import. Choose another file, or remove that one.`)
    const sources = given.map((source) => (existsSync(source) ? source : source.replace(/^crds?\//, '')))
    const names = sources.filter((source) => !isFileName(source))
    const crds = [
      ...(await Promise.all(sources.filter(isFileName).map(crdsInFile))).flat(),
      ...(names.length > 0 ? await withClient(flags, (client) => crdsInCluster(client, names)) : []),
    ]
    const resources = resourcesOf(crds)
    const code = await moduleFor(resources)
    if (out === undefined) return print(code)
    await mkdir(dirname(out), { recursive: true })
    await writeFile(out, code)
    await print(`Wrote ${resources.map(({ exportedAs }) => exportedAs).join(', ')} to ${sanitize(out)}.\n`)
  },
})
