// Splits a command line by kubectl's rules. Node's `parseArgs` would read `-n=a` as the namespace `=a`, and refuse `-A=true`.

/** The values that Go's `strconv.ParseBool` accepts, and those of kubectl's `--dry-run`. */
const TRUTHS: Readonly<Record<string, boolean>> = Object.fromEntries([
  ...['1', 't', 'T', 'true', 'TRUE', 'True', 'client', 'server'].map((text) => [text, true] as const),
  ...['0', 'f', 'F', 'false', 'FALSE', 'False', 'none'].map((text) => [text, false] as const),
])

export interface FlagUse {
  readonly name: string
  /** Undefined for a flag that needs a value and is the last argument. */
  readonly value: string | boolean | undefined
}

/** What `readFlags` needs to know about a command's flags. */
type Spellings = Readonly<Record<string, { readonly short?: string; readonly value?: string }>>

/**
 * Reads a command line as pflag does. `-n a`, `-na`, `-n=a`, `--namespace a` and `--namespace=a` are the same, a value may
 * begin with a dash, and a switch may be given a value, as in `-A=false`. `unknown` is called with any other flag.
 */
export function readFlags(
  args: readonly string[],
  flags: Spellings,
  unknown: (flag: string) => never,
): { uses: FlagUse[]; positionals: string[] } {
  const [rest, uses, positionals] = [[...args], [] as FlagUse[], [] as string[]]
  for (let arg; (arg = rest.shift()) !== undefined;) {
    if (arg === '--') positionals.push(...rest.splice(0))
    else if (arg === '-' || !arg.startsWith('-')) positionals.push(arg)
    else {
      const isLong = arg.startsWith('--')
      const [, word = '', equals, attached = ''] = (isLong ? /^--([^=]*)(=)?(.*)$/s : /^-(.)(=)?(.*)$/s).exec(arg) ?? []
      const name = Object.keys(flags).find((other) =>
        isLong ? other === word.replaceAll('_', '-') : flags[other]?.short === word,
      )
      if (name === undefined) unknown(`${isLong ? '--' : '-'}${word}`)
      else if (flags[name]?.value) uses.push({ name, value: equals || attached ? attached : rest.shift() })
      else uses.push({ name, value: !equals || (Object.hasOwn(TRUTHS, attached) ? TRUTHS[attached] : attached) })
      // In `-Av`, more short flags follow the switch.
      if (name !== undefined && !flags[name]?.value && !equals && attached) rest.unshift(`-${attached}`)
    }
  }
  return { uses, positionals }
}
