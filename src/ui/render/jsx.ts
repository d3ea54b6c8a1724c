import type { Realm } from '../../mods/sandbox/realm.ts'
import type Jsx from '../realm/jsx.realm.ts'

const installed = new WeakMap<Realm, typeof Jsx>()

/** The constructors of one context. The first call also gives it `h` and `Fragment`, so make that one before its code runs. */
export function jsxOf(realm: Realm): typeof Jsx {
  let jsx = installed.get(realm)
  if (!jsx) {
    jsx = realm.install<typeof Jsx>('jsx')
    realm.define({ h: jsx.h, Fragment: jsx.Fragment })
    installed.set(realm, jsx)
  }
  return jsx
}
