import type { AnyMemo } from '@keelson/registry'

/** Returns a shallow copy of the operator's memo, with the same prototype. */
export function copyOfMemo(memo: AnyMemo): AnyMemo {
  return Object.assign(Object.create(Object.getPrototypeOf(memo) as object | null) as AnyMemo, memo)
}

/** The `memo` of each object of one kind. All handlers of an object share it. */
export class Memos {
  readonly #template: AnyMemo
  readonly #byUid = new Map<string, AnyMemo>()

  constructor(template: AnyMemo) {
    this.#template = template
  }

  /** Returns the object's memo, which is created at first use. */
  of(uid: string): AnyMemo {
    const memo = this.#byUid.get(uid) ?? copyOfMemo(this.#template)
    this.#byUid.set(uid, memo)
    return memo
  }

  find(uid: string): AnyMemo | undefined {
    return this.#byUid.get(uid)
  }

  drop(uid: string): void {
    this.#byUid.delete(uid)
  }
}
