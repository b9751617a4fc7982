// Kubernetes stores 64-bit integers, which JSON.parse rounds beyond 2^53. These two keep them exact, as bigints.

const MAY_HOLD_BIG_INTEGER = /(?:^|[:,[])\s*-?\d{16}/

/** Spelt out, since the engine then skips ahead, and rules most texts out several times faster. */
const LONG_NUMBER = /\d\d\d\d\d\d\d\d\d{8}/

export function parseJson(text: string): unknown {
  // A reviver is several times slower, so it is used only where it may matter.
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
    // It holds a bigint, or has a fault that the second try reports again.
    return JSON.stringify(value, (_key, member: unknown) =>
      typeof member === 'bigint' ? (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(String(member)) : member,
    )
  }
}
