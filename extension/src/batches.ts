/** Splits `items` in order into runs of at most `count` items and, where possible, `size` units. */
export function* batches<Item>(
  items: Iterable<Item>,
  sizeOf: (item: Item) => number,
  limits: { count: number; size: number },
): Generator<Item[]> {
  let batch: Item[] = [];
  let size = 0;
  for (const item of items) {
    if (batch.length && (batch.length === limits.count || size + sizeOf(item) > limits.size)) {
      yield batch;
      batch = [];
      size = 0;
    }
    batch.push(item);
    size += sizeOf(item);
  }
  if (batch.length) yield batch;
}
