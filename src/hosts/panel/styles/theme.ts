import { css } from "lit";

/** Colours and type. Greys are mixed from the text and the background, so that a host's own carry through. */
export const theme = css`
  :host {
    display: block;
    box-sizing: border-box;
    width: 100%;
    min-width: 0;
    height: clamp(28rem, 88vh, 46rem);
    color-scheme: light dark;
  }
  :host([theme="light"]) {
    color-scheme: light;
  }
  :host([theme="dark"]) {
    color-scheme: dark;
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }

  .frame {
    --paper: var(--annals-background, light-dark(#fffefc, #171a1a));
    --ink: var(--annals-text, light-dark(#1b2120, #e9ecea));
    --accent: var(--annals-accent, light-dark(#0d6b5e, #6fd3bf));
    --radius: var(--annals-radius, 14px);
    --muted: color-mix(in srgb, var(--ink) 70%, var(--paper));
    --edge: color-mix(in srgb, var(--ink) 22%, var(--paper));
    --line: color-mix(in srgb, var(--ink) 10%, var(--paper));
    --hover: color-mix(in srgb, var(--ink) 6%, var(--paper));
    --wash: color-mix(in srgb, var(--ink) 3%, var(--paper));
    --tint: color-mix(in srgb, var(--accent) 10%, var(--paper));
    --warning: light-dark(#825000, #f0c274);
    --danger: light-dark(#b0271d, #ff9d93);
    --corner: calc(var(--radius) * 0.6);

    display: block;
    container: panel / inline-size;
    height: 100%;
    overflow: clip;
    border: var(--annals-border, 1px solid var(--line));
    border-radius: var(--radius);
    background: var(--paper);
    color: var(--ink);
    font: 400 0.875rem / 1.5 var(--annals-font, Inter, system-ui, sans-serif);
    letter-spacing: normal;
    text-align: start;
    overflow-wrap: anywhere;
    scrollbar-color: var(--edge) transparent;
    -webkit-font-smoothing: antialiased;
  }

  *,
  ::before,
  ::after {
    box-sizing: border-box;
  }
  h2,
  h3,
  p,
  ul,
  ol,
  dl,
  dd,
  fieldset {
    margin: 0;
    padding: 0;
  }
  ul,
  ol {
    list-style: none;
  }
  h2 {
    font-size: 1.25rem;
    font-weight: 620;
    line-height: 1.3;
    letter-spacing: -0.018em;
  }
  h3,
  strong {
    font-size: inherit;
    font-weight: 600;
  }
  mark {
    border-radius: 3px;
    background: light-dark(#fdeca6, #57491a);
    color: inherit;
  }
  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }
  h2:focus-visible {
    outline: none;
  }

  .icon {
    flex: none;
    width: 1.125rem;
    height: 1.125rem;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.7;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  /* Clipped, so that stacked accents cannot spill over what is around them. */
  .text {
    display: block;
    overflow: clip;
    white-space: pre-wrap;
  }
  .hint {
    color: var(--muted);
    font-size: 0.8125rem;
  }
  .good {
    --tone: var(--accent);
  }
  .quiet {
    --tone: var(--muted);
  }
  .warning {
    --tone: var(--warning);
  }
  .danger {
    --tone: var(--danger);
  }

  @keyframes arrive {
    from {
      transform: translateY(6px);
    }
  }
  @keyframes pulse {
    0% {
      opacity: 0;
    }
    50% {
      opacity: 1;
    }
    100% {
      opacity: 0.45;
    }
  }
  @media (prefers-reduced-motion: reduce) {
    *,
    ::before,
    ::after {
      animation: none !important;
      transition: none !important;
    }
  }
`;
