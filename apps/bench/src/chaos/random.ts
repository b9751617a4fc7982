import { createHash } from 'node:crypto'

export interface Random {
  /** Returns an integer that is at least 0 and less than `bound`. */
  below(bound: number): number
  pick<Item>(items: readonly Item[]): Item | undefined
  shuffle<Item>(items: readonly Item[]): Item[]
}

/**
 * Returns a generator whose choices depend only on the seed. Two runs with the same seed still differ, because the
 * timing of real processes varies.
 */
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
