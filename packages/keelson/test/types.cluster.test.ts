// What the compiler says about programs that use the built package, and about the code that `keelson import` writes.

import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { dump } from 'js-yaml'
import { crdFor, runToEnd, tempFolder } from 'test-support'
import { expect, test } from 'vitest'
import { COMMAND, workbench } from './project.ts'

const FACADE = join(import.meta.dirname, '..')

async function compilerErrors(cwd, program) {
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(FACADE, join(cwd, 'node_modules/keelson'))
  symlinkSync(join(FACADE, 'node_modules/zod'), join(cwd, 'node_modules/zod'))
  writeFileSync(join(cwd, 'program.ts'), program)
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --allowImportingTsExtensions --pretty false'
  const { stdout } = await runToEnd(join(FACADE, '../../node_modules/.bin/tsc'), [...flags.split(' '), 'program.ts'], {
    cwd,
  })
  return stdout.split('\n').filter(Boolean)
}

test('a wrong status gives an error of one line that names the field', async () => {
  const errors = await compilerErrors(
    tempFolder({ 'package.json': '{ "type": "module" }' }),
    `import { createOperator, defineResource } from 'keelson'
    import { z } from 'zod'
    const status = z.object({ replicas: z.number(), last: z.object({ version: z.string() }) })
    const App = defineResource({ group: 'example.com', version: 'v1', kind: 'App', spec: z.object({}), status })
    const operator = createOperator({ name: 'apps.example.com' })
    operator.on.generate(App, 'a', async ({ name }) => { if (name) return { children: [], status: { replicas: name } } })
    operator.on.status(App, 'b', () => { return { replicas: 1, last: { version: 1 } } })
    operator.on.status(App, 'c', () => ({ status: { replica: 1 } }))`,
  )
  expect(errors.map((line) => /The handler returns a wrong ([^"]*)/.exec(line)?.[1])).toEqual([
    'status.replicas',
    'status.last.version',
    'status.replica, which the schema lacks',
  ])
  expect(Math.max(...errors.map((line) => line.length))).toBeLessThan(200)
})

function crdOf(group, kind, spec, versions = ['v1']) {
  const crd = crdFor({ group, kind, plural: `${kind.toLowerCase()}s`, versions })
  for (const version of crd.spec.versions)
    version.schema = { openAPIV3Schema: { type: 'object', required: ['spec'], properties: { spec } } }
  return { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', ...crd }
}

const SPEC = {
  type: 'object',
  description: 'It ends a comment */ throw new Error() /*',
  required: ['host', 'mode'],
  properties: {
    host: { type: 'string', tsType: 'number', $ref: 'missing.json' },
    mode: { type: 'string', enum: ['a', "it's"], default: 'a' },
    port: { 'x-kubernetes-int-or-string': true },
    'odd-name': { type: 'integer', nullable: true },
    rules: { type: 'array', minItems: 1, items: { type: 'object', additionalProperties: { type: 'string' } } },
    values: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  },
}

test('import writes typed resources from files with several documents, and from the cluster', async () => {
  const documents = [
    { apiVersion: 'v1', kind: 'Namespace' },
    crdOf('example.com', 'Route', SPEC, ['v1alpha1', 'v1', 'v2beta1']),
    null,
  ]
  const twins = {
    apiVersion: 'v1',
    kind: 'List',
    items: ['a.example.com', 'b.example.com'].map((group) => crdOf(group, 'Twin', SPEC)),
  }
  const { cwd, keelson } = await workbench('', {
    'crds.yaml': `\uFEFF${documents.map((one) => dump(one)).join('---\n')}`.replaceAll('\n', '\r\n'),
    'twins.json': JSON.stringify(twins),
  })
  const { stdout } = await keelson(
    'import',
    'crds.yaml',
    'twins.json',
    'widgets.test.example.com',
    '--out',
    'types/imported.ts',
  )
  expect(stdout).toBe('Wrote Route, AExampleComTwin, BExampleComTwin, Widget to types/imported.ts.\n')
  const errors = await compilerErrors(
    cwd,
    `import { Route, Widget } from './types/imported.ts'
    const metadata = { name: 'a' }
    const spec = { host: 'a', mode: "it's", port: 'http', 'odd-name': null, rules: [{ a: 'b' }], values: { any: [1] } } as const
    console.log(Route.manifest({ metadata, spec }).apiVersion, Widget.manifest({ metadata, spec: { any: 1 } }).kind)
    Route.manifest({ metadata, spec: { host: 'a' } })
    // @ts-expect-error
    Route.manifest({ metadata, spec: { host: 1 } })
    // @ts-expect-error
    Route.manifest({ metadata, spec: { host: 'a', mode: 'b' } })
    // @ts-expect-error
    Route.manifest({ metadata, spec: { host: 'a', typo: 1 } })
    // @ts-expect-error
    Route.manifest({ metadata })`,
  )
  expect([errors, (await runToEnd(process.execPath, ['program.ts'], { cwd })).stdout]).toEqual([
    [],
    'example.com/v1 Widget\n',
  ])
  expect((await keelson('import', 'crds.yaml', '--out', 'types/imported.ts')).code).toBe(0)
})

test.each([
  [['none.yaml'], 'it does not exist'],
  [['other.yaml'], 'holds no CustomResourceDefinition'],
  [['chart.yaml'], 'helm template'],
  [['odd.yaml'], 'Cannot import the CRD'],
  [['good.yaml', '--out', 'mine.ts'], 'was not written by keelson import'],
])('import %j says what is wrong, and writes nothing', async (args, message) => {
  const cwd = tempFolder({
    'other.yaml': 'kind: Pod',
    'chart.yaml': 'metadata:\n  labels: {{- include "labels" . | nindent 4 }}\n  {{- end }}',
    'odd.yaml': dump(crdOf('example.com', 'A = process.exit()', SPEC)),
    'good.yaml': dump(crdOf('example.com', 'Route', SPEC)),
    'mine.ts': 'mine',
  })
  const ended = await runToEnd(process.execPath, [COMMAND, 'import', ...args], { cwd })
  expect([ended, readFileSync(join(cwd, 'mine.ts'), 'utf8')]).toMatchObject([
    { code: 1, stdout: '', stderr: expect.stringContaining(message) },
    'mine',
  ])
})
