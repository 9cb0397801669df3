// Reading the lesson that inlining.py put in this page.
import { unpacked } from "./packed.js";
import { parse } from "./picture.js";

// Its `stock`, its `recordings`, and the `store` of their numbers.
export async function open() {
  const [index, store] = await Promise.all(["lesson-index", "lesson-store"].map(unpacked));
  return { ...parse(await index.text()), store: new Uint8Array(await store.arrayBuffer()) };
}
