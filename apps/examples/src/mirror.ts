// Keeps a copy of each ConfigMap for as long as that has a label.

import { childName, copyOf, type Operator } from 'keelson'
import { ConfigMap } from 'keelson/kinds'

export function register(operator: Operator): void {
  operator.on.generate(ConfigMap, { id: 'mirror', kinds: [ConfigMap] }, ({ name, labels, body }) => ({
    children: labels.mirror === 'true' ? [copyOf(body, { name: childName(name, 'mirror') })] : [],
  }))
}
