import { html, svg } from "lit";
import { memoryCount } from "../words/format.ts";
import { monthCounted, monthReached } from "../words/months.ts";

interface Month {
  readonly month: string;
  readonly memories: number;
}

const MOST_BARS = 72;
const HEIGHT = 40;

const ordinal = (month: string): number =>
  Number(month.slice(0, 4)) * 12 + Number(month.slice(5, 7));

/** Takes months newest first. It is a shortcut for a pointer: the menu beside it does the same. */
export function histogram(
  months: readonly Month[],
  until: string | undefined,
  jump: (month: string) => void,
) {
  const [newest = "", oldest = ""] = [months[0]?.month, months.at(-1)?.month];
  const span = ordinal(newest) - ordinal(oldest) + 1;
  const monthsABar = Math.ceil(span / MOST_BARS);
  const width = 100 / Math.ceil(span / monthsABar);
  const bars = new Map<number, Month>();
  for (const { month, memories } of months) {
    const place = Math.floor((ordinal(month) - ordinal(oldest)) / monthsABar);
    const bar = bars.get(place) ?? { month, memories: 0 };
    bars.set(place, { month: bar.month, memories: bar.memories + memories });
  }
  const tallest = Math.max(...[...bars.values()].map(({ memories }) => memories));
  return html`<div class="histogram" aria-hidden="true">
    <svg width="100%" height=${HEIGHT}>
      ${[...bars].map(([place, { month, memories }]) => {
        const height = 4 + ((HEIGHT - 4) * memories) / tallest;
        return svg`<g class=${until && month > until ? "later" : ""} @click=${() => jump(month)}>
          <title>${monthsABar > 1 ? `Up to ${monthReached(month)}` : monthCounted(month)}: ${memoryCount(memories)}</title>
          <rect class="reach" x="${place * width}%" width="${width}%" height=${HEIGHT} />
          <rect x="${(place + 0.12) * width}%" y=${HEIGHT - height} width="${0.76 * width}%" height=${height} rx="2" />
        </g>`;
      })}
    </svg>
    <span>${monthReached(oldest)}</span><span>${monthReached(newest)}</span>
  </div>`;
}
