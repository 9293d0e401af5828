import { css } from "lit";

/** Buttons and links. */
export const controls = css`
  button,
  input,
  select,
  textarea {
    color: inherit;
    font: inherit;
  }
  button {
    padding: 0;
    border: 0;
    background: none;
    text-align: start;
    cursor: pointer;
  }
  button[aria-disabled="true"] {
    opacity: 0.65;
    cursor: progress;
  }
  .buttons {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.5rem;
  }
  .button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 0.375rem;
    min-height: 2.125rem;
    padding: 0 0.8125rem;
    border: 1px solid var(--edge);
    border-radius: var(--corner);
    background: var(--paper);
    font-weight: 530;
    white-space: nowrap;
    transition: background-color 0.12s;
    & .icon {
      width: 1rem;
      height: 1rem;
    }
    &:hover {
      background: var(--hover);
    }
    &.primary {
      --fill: var(--accent);
    }
    &.destructive {
      --fill: var(--danger);
    }
    &.primary,
    &.destructive {
      border-color: transparent;
      background: var(--fill);
      color: var(--paper);
      &:hover {
        background: color-mix(in srgb, var(--fill) 85%, var(--ink));
      }
    }
    &.risky {
      color: var(--danger);
    }
    &.bare {
      width: 2rem;
      min-height: 2rem;
      padding: 0;
      border: 0;
      color: var(--muted);
    }
    &.bare:not(:hover) {
      background: none;
    }
  }
  .link.risky {
    color: var(--danger);
    font-size: 0.75rem;
  }
  .link {
    display: inline-flex;
    align-items: center;
    gap: 0.25rem;
    width: fit-content;
    min-height: 1.5rem;
    border-radius: 4px;
    color: var(--accent);
    font-size: 0.8125rem;
    font-weight: 530;
    & .icon {
      width: 0.9375rem;
      height: 0.9375rem;
    }
    &:hover {
      text-decoration: underline;
    }
  }
`;
