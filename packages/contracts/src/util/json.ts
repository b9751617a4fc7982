// Kubernetes stores 64-bit integers, which JSON.parse rounds beyond 2^53. `parseJson` and `stringifyJson` keep such
// integers exact, as bigints.

const MAY_HOLD_BIG_INTEGER = /(?:^|[:,[])\s*-?\d{16}/

/**
 * Matches 16 digits in a row. The first `\d`s are written out because that lets the regex engine skip ahead, so it
 * rules out most texts several times faster.
 */
const LONG_NUMBER = /\d\d\d\d\d\d\d\d\d{8}/

export function parseJson(text: string): unknown {
  // Parsing with a reviver is several times slower, so the reviver is used only if the text may hold a big integer.
  return LONG_NUMBER.test(text) && MAY_HOLD_BIG_INTEGER.test(text)
    ? JSON.parse(text, reviveBigInteger)
    : JSON.parse(text)
}

function reviveBigInteger(_key: string, value: unknown, { source = '' }: { source?: string } = {}): unknown {
  return typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value
}

export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value)
  } catch {
    // The value probably holds a bigint. If it has some other fault, this second attempt throws that error again.
    return JSON.stringify(value, (_key, member: unknown) =>
      typeof member === 'bigint' ? (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(String(member)) : member,
    )
  }
}
