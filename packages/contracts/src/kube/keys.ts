export interface Named {
  readonly namespace?: string
  readonly name: string
}

/** Tells an object from the others of its kind. */
export function keyOf({ namespace = '', name }: Named): string {
  return `${namespace}/${name}`
}
