// `hasType<Wanted>()(value)` compiles only if the value has exactly that type.

type Same<Left, Right> = (<T>() => T extends Left ? 1 : 2) extends <T>() => T extends Right ? 1 : 2 ? true : false
export const hasType =
  <Wanted>() =>
  <Actual>(value: Actual, ..._mismatch: Same<Actual, Wanted> extends true ? [] : [never]): Actual =>
    value
