// Keeps a random token in a Secret, and replaces it when the user raises `spec.rotation`.

import { randomBytes } from 'node:crypto'
import { child, childName, defineResource, type Operator } from 'keelson'
import { Secret } from 'keelson/kinds'
import { z } from 'zod'

export const Token = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Token',
  spec: z.object({ rotation: z.int().min(0).default(0) }),
  status: z.object({ secretName: z.string() }),
})

export function register(operator: Operator): void {
  operator.on.generate(Token, { id: 'secret', kinds: [Secret] }, ({ name, spec }) => {
    const secretName = childName(name, String(spec.rotation))
    const stringData = { token: randomBytes(32).toString('hex') }
    const secret = child(Secret.manifest({ metadata: { name: secretName }, stringData }), { createOnly: true })
    return { children: [secret], status: { secretName } }
  })
}
