import { ConfigError } from '@keelson/contracts'

export interface NamespaceChoice {
  /** The namespaces that were given by exact name. They are watched without checking that they exist. */
  readonly names: readonly string[]
  /** Tests a namespace against the patterns. Undefined if there are none, so that Namespaces need not be watched. */
  readonly matches: ((namespace: string) => boolean) | undefined
}

const NAME = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/
const GLOB = /^!?([a-z\d*?-]|\[!?[a-z\d-]+\])+$/

/**
 * Turns `a,b` into two entries, and `a-*,b-*,!*-test` into `a-*,!*-test` and `b-*,!*-test`. By Kopf's rule alone, only the
 * first glob would ever match.
 */
export function splitNamespaces(entries: readonly (string | RegExp)[]): readonly (string | RegExp)[] {
  if (!Array.isArray(entries as unknown)) return entries
  return entries.flatMap((entry) => {
    const globs = typeof entry === 'string' ? entry.split(',').map((glob) => glob.trim()) : []
    const firstExclusion = globs.findIndex((glob) => glob.startsWith('!'))
    const included = firstExclusion < 0 ? globs : globs.slice(0, firstExclusion)
    if (included.length < 2 || included.includes('')) return entry
    return included.map((glob) => [glob, ...globs.slice(included.length)].join(','))
  })
}

export function chooseNamespaces(given: readonly (string | RegExp)[]): NamespaceChoice {
  const entries = splitNamespaces(given)
  if (!Array.isArray(entries as unknown) || entries.length === 0) {
    throw new ConfigError("'namespaces' must list at least one name or pattern. Leave it out for the whole cluster.")
  }
  const isName = (entry: string | RegExp): entry is string => typeof entry === 'string' && NAME.test(entry)
  const patterns = entries.filter((entry) => !isName(entry)).map(compilePattern)
  return {
    names: [...new Set(entries.filter(isName))],
    matches: patterns.length === 0 ? undefined : (namespace) => patterns.some((matches) => matches(namespace)),
  }
}

/**
 * Compiles a regular expression, or a list of globs with commas between them. Globs follow Kopf's rule: the first glob
 * must match, and then the last glob that matches decides whether the namespace is included.
 */
function compilePattern(pattern: string | RegExp): (namespace: string) => boolean {
  if (pattern instanceof RegExp) {
    const whole = new RegExp(`^(?:${pattern.source})$`, pattern.flags.replaceAll(/[gy]/g, ''))
    return (namespace) => whole.test(namespace)
  }
  const texts = String(pattern)
    .split(',')
    .map((text) => text.trim())
  if (texts[0]?.startsWith('!')) texts.unshift('*')
  const globs = texts.map((text) => ({ excludes: text.startsWith('!'), regExp: compileGlob(text, pattern) }))
  return (namespace) =>
    globs[0]?.regExp.test(namespace) === true &&
    globs.findLast(({ regExp }) => regExp.test(namespace))?.excludes === false
}

function compileGlob(glob: string, pattern: string): RegExp {
  const source = glob.replace(/^!/, '').replaceAll(/\*+/g, '.*').replaceAll('?', '.').replaceAll('[!', '[^')
  try {
    if (GLOB.test(glob)) return new RegExp(`^${source}$`)
  } catch {
    // The glob has a character range that runs backwards, such as `[z-a]`. The error below reports it.
  }
  throw new ConfigError(`'${pattern}' is neither a namespace nor a pattern such as 'app-*,!*-test'. Use lower case.`)
}
