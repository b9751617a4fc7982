// Makes certificate chains with openssl.

import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Writes `<name>.crt` and `<name>.key` into the folder, and returns their texts. Without an issuer, it is self-signed. */
export function issue(folder, name, { issuer, isAuthority = false, names, algorithm = 'ec' } = {}) {
  const args = [
    ['req', '-x509', '-nodes', '-days', '1', '-subj', `/CN=${name}`, '-keyout', `${name}.key`, '-out', `${name}.crt`],
    algorithm === 'ec' ? ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256'] : ['-newkey', algorithm],
    ['-addext', `basicConstraints=critical,CA:${isAuthority}`],
    names ? ['-addext', `subjectAltName=${names}`] : [],
    issuer ? ['-CA', `${issuer}.crt`, '-CAkey', `${issuer}.key`] : [],
  ]
  execFileSync('openssl', args.flat(), { cwd: folder, stdio: 'ignore' })
  const [cert, key] = ['crt', 'key'].map((ending) => readFileSync(join(folder, `${name}.${ending}`), 'utf8'))
  return { cert, key }
}
