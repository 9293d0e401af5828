export type Column = Uint8Array | Int8Array | Uint32Array | Float32Array | Float64Array;

/** The column itself if it is that long, or else a copy with room to spare. */
export function withRoom<C extends Column>(column: C, length: number): C {
  if (length <= column.length) return column;
  const grown = new (column.constructor as new (length: number) => C)(
    Math.ceil(length * 1.25) + 64,
  );
  grown.set(column);
  return grown;
}
