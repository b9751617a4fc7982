import { join } from 'node:path'
import { runToEnd, tempFolder } from 'test-support'
import { expect, test } from 'vitest'
import { COMMAND } from './project.ts'

const OPERATOR = `
  import { createOperator, defineResource } from '${new URL('../dist/index.js', import.meta.url).href}'
  import { z } from '${import.meta.resolve('zod')}'
  const Note = defineResource({ group: 'example.com', version: 'v1', kind: 'Note', spec: z.object({ lines: z.array(z.string()) }) })
  const operator = createOperator({ name: 'notes.example.com', kubeconfig: '/nonexistent/production', context: 'production' })
  operator.on.login('production', () => ({ server: 'https://127.0.0.1:1', token: 'production' }))
  operator.on.generate(Note, 'copy', ({ spec }) => ({
    children: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'copy' }, data: { first: spec.lines[0].trim(), pid: String(process.pid) } }],
  }))
  export default operator`
const NOTE = 'apiVersion: example.com/v1\nkind: Note\nmetadata: { name: note }\nspec: { lines: [one] }\n'

function project(files) {
  const cwd = tempFolder({ 'package.json': '{ "type": "module" }', 'operator.ts': OPERATOR, ...files })
  return { cwd, verify: (...args) => runToEnd(process.execPath, [COMMAND, 'verify', ...args], { cwd }) }
}

test("a finding has its handler, fault, diff, remedy and replay, and the operator's own cluster is never used", async () => {
  const { verify } = project({ "it's.yaml": NOTE })
  const { code, stdout } = await verify('--scenario', "it's.yaml", '--only', 'restart')
  expect([code, ...stdout.replaceAll(/"\d+"/g, 'PID').split('\n').slice(0, 9)]).toEqual([
    1,
    '1. changed by a restart: A restart has changed ConfigMap default/copy.',
    '   Handler: generate copy',
    '   Fault:   The operator was restarted after stage 1 (create Note default/note).',
    '   Seen:    After stage 1 (create Note default/note).',
    '   Diff:    ConfigMap default/copy data.pid',
    '              - PID',
    '              + PID',
    expect.stringContaining('Remedy:  Declare the same children'),
    "   Replay:  npx keelson verify --scenario 'it'\\''s.yaml' --only restart:1",
  ])
})

test('fuzzing shows the spec on which a handler throws by accident', async () => {
  const { stdout, code } = await project({}).verify(
    '--fuzz',
    '20',
    '--seed',
    '1',
    '--only',
    'fuzz',
    '--bail',
    '-o',
    'json',
  )
  expect([code, JSON.parse(stdout).findings]).toMatchObject([
    1,
    [
      {
        problem: 'accidental error',
        message: expect.stringContaining('operator.ts:'),
        object: { spec: { lines: [] } },
      },
    ],
  ])
})

test('an invariant from the hooks is judged without faults too', async () => {
  const hooks =
    "export const observe = () => 0\nexport const invariants = { 'has a server': ({ outside }) => outside > 0 }"
  const { stdout } = await project({ 'hooks.ts': hooks }).verify('--hooks', 'hooks.ts')
  expect(stdout).toContain("broken invariant: 'has a server' does not hold.")
})

test.each([
  ['kind: Note\n', 'Document 1 of the scenario has no apiVersion'],
  ['# Nothing yet\n', 'The scenario holds no object'],
  [NOTE.replace('lines', 'lnes'), 'The API server refuses stage 1'],
])('a scenario that cannot run exits with 2: %j', async (scenario, message) => {
  const { cwd, verify } = project({ 'scenario.yaml': scenario })
  expect(await verify('--scenario', join(cwd, 'scenario.yaml'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  })
})
