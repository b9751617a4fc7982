// Translates a JavaScript pattern for the API server, which matches with Go's regexp package.

import { type AST, RegExpParser } from '@eslint-community/regexpp'

/** The pattern has something that Go lacks. The message names it. */
export class Untranslatable extends Error {}

export interface Translation {
  readonly pattern: string
  /**
   * Without the flag `u`, JavaScript counts a character beyond U+FFFF as two, and Go counts it as one. This is set if
   * that can change the verdict.
   */
  readonly countsCharacters: boolean
}

const MAX_REPEATS = 1000
/** What `\s` means in JavaScript, and its complement. In Go it means only five ASCII characters. */
const SPACES = String.raw`\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
const NON_SPACES = String.raw`\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
const EVERYTHING = String.raw`\x00-\x{10ffff}`

export function translate(source: string, isUnicode: boolean): Translation {
  const { alternatives } = new RegExpParser().parsePattern(source, 0, source.length, { unicode: isUnicode })
  return {
    pattern: emitAll(alternatives, 1),
    countsCharacters: !isUnicode && alternatives.some(({ elements }) => counts(elements)),
  }
}

/** `repeats` is the product of the counted repeats around these alternatives, which Go limits. */
function emitAll(alternatives: readonly AST.Alternative[], repeats: number): string {
  return alternatives.map(({ elements }) => elements.map((element) => emit(element, repeats)).join('')).join('|')
}

function emit(node: AST.Element | AST.CharacterClassElement, repeats: number): string {
  switch (node.type) {
    case 'Character':
      return emitCharacter(node)
    case 'CharacterClassRange':
      return `${emitCharacter(node.min)}-${emitCharacter(node.max)}`
    case 'CharacterClass': {
      const members = node.elements.map((element) => emit(element, repeats)).join('')
      return members ? `[${node.negate ? '^' : ''}${members}]` : `[${node.negate ? '' : '^'}${EVERYTHING}]`
    }
    case 'CharacterSet':
      return emitSet(node)
    case 'CapturingGroup':
      return `(${emitAll(node.alternatives, repeats)})`
    case 'Group':
      if (node.modifiers) throw new Untranslatable('a pattern with flags')
      return `(?:${emitAll(node.alternatives, repeats)})`
    case 'Quantifier': {
      const inside = repeats * Math.max(1, node.max === Infinity ? node.min : node.max)
      if (inside > MAX_REPEATS)
        throw new Untranslatable('a pattern with over 1,000 repeats, counting nested ones together')
      return emit(node.element, inside) + node.raw.slice(node.element.raw.length)
    }
    case 'Assertion':
      if (node.kind === 'lookahead' || node.kind === 'lookbehind') throw new Untranslatable('a pattern with lookaround')
      return node.raw
    case 'Backreference':
      throw new Untranslatable('a pattern with a back-reference')
    case 'ClassStringDisjunction':
    case 'ExpressionCharacterClass':
      throw new Untranslatable('a pattern with set operations')
  }
}

function emitCharacter({ value, raw, parent }: AST.Character): string {
  if (value >= 0xd800 && value <= 0xdfff)
    throw new Untranslatable('a pattern with a character beyond U+FFFF, and no flag u')
  const text = String.fromCodePoint(value)
  if (value < 0x20 || value > 0x7e) return raw === text && value > 0xa0 ? raw : `\\x{${value.toString(16)}}`
  // Go reads `[:` in a class as the start of a POSIX class.
  if (raw === text) return text === '[' && parent.type !== 'Alternative' ? '\\[' : raw
  return /[a-z\d]/i.test(text) ? text : `\\${text}`
}

function emitSet(node: AST.CharacterSet): string {
  if (node.kind === 'any') return String.raw`[^\n\r\x{2028}\x{2029}]`
  if (node.kind === 'space') {
    if (node.parent.type === 'CharacterClass') return node.negate ? NON_SPACES : SPACES
    return `[${node.negate ? '^' : ''}${SPACES}]`
  }
  if (node.kind !== 'property') return node.raw
  // Go knows the short names of the general categories, and the long names of scripts.
  const isScript = ['Script', 'sc'].includes(node.key)
  if (!(isScript ? /^(?![A-Z][a-z]{3}$)|^Thai$/ : /^[A-Z][a-z]?$/).test(node.value ?? 'none') || node.value === 'Cn')
    throw new Untranslatable(`a pattern with ${node.raw}`)
  return `\\${node.negate ? 'P' : 'p'}{${node.value}}`
}

/** Whether a part can match half of a character beyond U+FFFF. */
function isWide(node: AST.Element | AST.CharacterClassElement): boolean {
  if (node.type === 'CharacterSet') return node.kind === 'any' || node.negate
  if (node.type === 'CharacterClassRange') return node.min.value <= 0xdfff && node.max.value >= 0xd800
  if (node.type === 'CharacterClass') return node.negate || node.elements.some(isWide)
  if (node.type === 'Quantifier') return isWide(node.element)
  return 'alternatives' in node && node.alternatives.some(({ elements }) => elements.some(isWide))
}

/** The count does not matter for a wide part under `*` or `+`, as long as something narrow separates it from the next. */
function counts(elements: readonly AST.Element[]): boolean {
  let isAfterWide = false
  return elements.some((element) => {
    const { min = 1, max = 1, element: inner = element } = element.type === 'Quantifier' ? element : {}
    if (!isWide(element)) {
      isAfterWide &&= min === 0 || element.type === 'Assertion'
      return false
    }
    const isFree =
      'alternatives' in inner
        ? min <= 1 && (max === 1 || max === Infinity) && !inner.alternatives.some((one) => counts(one.elements))
        : min <= 1 && max === Infinity
    const isCounted = !isFree || (isAfterWide && min > 0)
    isAfterWide ||= min > 0
    return isCounted
  })
}
