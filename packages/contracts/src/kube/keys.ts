export interface Named {
  readonly namespace?: string
  readonly name: string
}

/** Returns `<namespace>/<name>`, which identifies an object among the objects of its kind. */
export function keyOf({ namespace = '', name }: Named): string {
  return `${namespace}/${name}`
}
