/** A line of items in which the groups take turns. Within a group, the items keep their order of arrival. */
export class Lane<Item> {
  /** The group whose turn is next comes first. Each group maps its items to the time when they arrived. */
  readonly #groups = new Map<string | undefined, Map<Item, number>>()
  readonly #groupOf: (item: Item) => string | undefined

  constructor(groupOf: (item: Item) => string | undefined) {
    this.#groupOf = groupOf
  }

  get isEmpty(): boolean {
    return this.#groups.size === 0
  }

  /** Returns the time when the item arrived, if it is in this lane. */
  sinceOf(item: Item): number | undefined {
    return this.#groups.get(this.#groupOf(item))?.get(item)
  }

  add(item: Item, since: number): void {
    const name = this.#groupOf(item)
    this.#groups.set(name, (this.#groups.get(name) ?? new Map<Item, number>()).set(item, since))
  }

  remove(item: Item): void {
    const name = this.#groupOf(item)
    const group = this.#groups.get(name)
    if (group?.delete(item) && group.size === 0) this.#groups.delete(name)
  }

  /** Takes the next item, with the time when it arrived. The lane must not be empty. */
  take(): [Item, number] {
    const [name, group] = this.#groups.entries().next().value as [string | undefined, Map<Item, number>]
    const next = group.entries().next().value as [Item, number]
    group.delete(next[0])
    this.#groups.delete(name)
    if (group.size > 0) this.#groups.set(name, group)
    return next
  }

  entries(): [Item, number][] {
    return [...this.#groups.values()].flatMap((group) => [...group])
  }
}
