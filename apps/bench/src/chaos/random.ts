import { createHash } from 'node:crypto'

export interface Random {
  /** A whole number from 0 up to, but without, `bound`. */
  below(bound: number): number
  pick<Item>(items: readonly Item[]): Item | undefined
  shuffle<Item>(items: readonly Item[]): Item[]
}

/** The seed fixes the choices. It cannot fix the timing of real processes, so two runs still differ. */
export function seeded(seed: string): Random {
  let count = 0
  const below = (bound: number): number =>
    Math.floor((createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32) * bound)
  return {
    below,
    pick: (items) => items[below(items.length)],
    shuffle: (items) =>
      items
        .map((item) => ({ item, rank: below(2 ** 30) }))
        .toSorted((left, right) => left.rank - right.rank)
        .map(({ item }) => item),
  }
}
