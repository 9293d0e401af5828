/**
 * The mean of one text's token vectors, scaled to unit length. The library's own pooling converts
 * a BigInt for every element, and takes half as long as the model.
 */
export function meanPooled(tokens: Float32Array, attentionMask: BigInt64Array): Float32Array {
  const width = tokens.length / attentionMask.length;
  const sum = new Float32Array(width);
  for (let token = 0; token < attentionMask.length; token++) {
    if (attentionMask[token] === 0n) continue;
    for (let i = 0; i < width; i++) sum[i]! += tokens[token * width + i]!;
  }
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}
