import { css } from "lit";

/** The details of a memory or a conversation. */
export const details = css`
  .statement {
    font-size: 1.1875rem;
    font-weight: 540;
    line-height: 1.35;
    letter-spacing: -0.012em;
  }
  .quoted {
    padding: 0.125rem 0.75rem;
    border-inline-start: 2px solid var(--edge);
    font-size: 0.9375rem;
  }
  .inspector {
    & :is(dl, section) {
      display: grid;
      gap: 0.5rem;
      padding-top: 0.875rem;
      border-top: 1px solid var(--line);
      font-size: 0.8125rem;
    }
    & dl {
      grid-template-columns: 5rem minmax(0, 1fr);
      align-items: baseline;
      gap: 0.3125rem 0.75rem;
    }
    & dt {
      color: var(--muted);
    }
    & dd {
      display: flex;
      flex-wrap: wrap;
      gap: 0.25rem;
    }
  }
  .source {
    display: grid;
    gap: 0.25rem;
  }
  annals-message {
    display: grid;
    gap: 0.1875rem;
    padding: 0.625rem 0.75rem;
    border-radius: var(--corner);
    background: var(--wash);
    box-shadow: inset 0 0 0 1px var(--line);
    & .speaker {
      color: var(--ink);
      font-weight: 600;
    }
    & .tag {
      justify-self: start;
      margin: 0;
    }
    &.marked {
      background: var(--tint);
      box-shadow: inset 0 0 0 1px var(--accent);
    }
  }
  .versions button {
    display: grid;
    gap: 0.1875rem;
    width: 100%;
    padding: 0.375rem 0.75rem;
    border-inline-start: 2px solid var(--line);
    color: var(--muted);
    &:hover {
      background: var(--hover);
    }
    &[aria-current="true"] {
      border-color: var(--accent);
      color: var(--ink);
    }
  }
`;
