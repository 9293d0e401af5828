/** Draws time against size, both on log scales, as an SVG that suits light and dark pages. */
export interface Point {
  name: string;
  size: number;
  milliseconds: number;
}

const [WIDTH, HEIGHT] = [760, 420];
const PLOT = { left: 84, right: 520, top: 56, bottom: 364 };
const LINE_HEIGHT = 17;
/** Middle tones: a page's theme need not be the system's, so the image cannot ask which it is. */
const INK = "#768390";
const COLOURS = ["#2f81f7", "#2a9461", "#cf6a1c", "#a07f13", "#b15fd6"];

export function chartOf(points: readonly Point[]): string {
  const sizes = [...new Set(points.map(({ size }) => size))];
  const decades = decadesAround(points.map(({ milliseconds }) => milliseconds));
  const x = logScale(sizes, PLOT.left, PLOT.right);
  const y = logScale(decades, PLOT.bottom, PLOT.top);

  const lines = [...new Set(points.map(({ name }) => name))].map((name, index) => {
    const own = points.filter((point) => point.name === name).toSorted((a, b) => a.size - b.size);
    return { name, own, last: own.at(-1)!, colour: COLOURS[index % COLOURS.length] };
  });
  const labelHeights = spreadOut(lines.map(({ last }) => y(last.milliseconds)));

  const shapes = [
    `<title>Median time of a hybrid search, by the number of messages</title>`,
    `<text x="16" y="26" font-size="15" font-weight="600">Median time of a hybrid search (log scale; lower is faster)</text>`,
    ...decades.flatMap((decade) => [
      `<path d="M${PLOT.left} ${y(decade)}H${PLOT.right}" stroke="${INK}" opacity="0.3"/>`,
      `<text x="${PLOT.left - 12}" y="${y(decade) + 4}" text-anchor="end">${duration(decade)}</text>`,
    ]),
    ...sizes.map(
      (size) =>
        `<text x="${x(size)}" y="${PLOT.bottom + 22}" text-anchor="middle">${size.toLocaleString("en")}</text>`,
    ),
    `<text x="${(PLOT.left + PLOT.right) / 2}" y="${HEIGHT - 12}" text-anchor="middle">messages in one scope</text>`,
    ...lines.flatMap(({ name, own, last, colour }, index) => {
      const corners = own.map(({ size, milliseconds }) => [x(size), y(milliseconds)]);
      const endsEarly = x(last.size) < PLOT.right;
      const figure = `${duration(last.milliseconds)}${endsEarly ? ` at ${last.size.toLocaleString("en")}` : ""}`;
      return [
        `<polyline points="${corners.join(" ")}" fill="none" stroke="${colour}" stroke-width="${index === 0 ? 3.5 : 2}"/>`,
        ...corners.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="4" fill="${colour}"/>`),
        `<text x="${PLOT.right + 14}" y="${labelHeights[index]! + 4}" fill="${colour}"><tspan font-weight="600">${name}</tspan> ${figure}</text>`,
      ];
    }),
  ];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" fill="${INK}" font-family="system-ui, sans-serif" font-size="13">
  ${shapes.join("\n  ")}
</svg>
`;
}

function decadesAround(values: readonly number[]): number[] {
  const first = Math.floor(Math.log10(Math.min(...values)));
  const last = Math.ceil(Math.log10(Math.max(...values)));
  return Array.from({ length: last - first + 1 }, (_, step) => 10 ** (first + step));
}

function logScale(values: readonly number[], from: number, to: number): (value: number) => number {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const shareOf = (value: number) =>
    least === most ? 1 : Math.log(value / least) / Math.log(most / least);
  return (value) => Math.round(from + (to - from) * shareOf(value));
}

/** Moves each label down as far as it must to clear the one above. */
function spreadOut(heights: readonly number[]): number[] {
  const spread = [...heights];
  let above = -Infinity;
  for (const index of [...heights.keys()].toSorted((a, b) => heights[a]! - heights[b]!)) {
    above = spread[index] = Math.max(heights[index]!, above + LINE_HEIGHT);
  }
  return spread;
}

function duration(milliseconds: number): string {
  const [value, unit] = milliseconds < 1000 ? [milliseconds, "ms"] : [milliseconds / 1000, "s"];
  return `${Number(value.toPrecision(2))} ${unit}`;
}
