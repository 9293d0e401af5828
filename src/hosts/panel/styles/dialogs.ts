import { css } from "lit";

/** Dialogs, and the meters that they share with other views. */
export const dialogs = css`
  .meter {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 0.25rem 0.5rem;
    & .state {
      color: var(--muted);
      font-variant-numeric: tabular-nums;
      white-space: nowrap;
    }
    &.paused {
      --accent: var(--warning);
    }
  }
  progress {
    grid-column: 1 / -1;
    width: 100%;
    height: 4px;
    overflow: clip;
    border: 0;
    border-radius: 2px;
    background: var(--line);
    appearance: none;
  }
  progress:indeterminate {
    background: var(--accent);
    animation: pulse 1s infinite alternate;
  }
  ::-webkit-progress-bar {
    background: none;
  }
  ::-webkit-progress-value {
    border-radius: 2px;
    background: var(--accent);
  }
  ::-moz-progress-bar {
    background: var(--accent);
  }

  dialog {
    visibility: visible;
    width: min(29rem, 100vw - 1.5rem);
    max-width: none;
    padding: 1.375rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--paper);
    color: inherit;
    box-shadow: 0 24px 64px -12px #0006;
    animation: arrive 0.16s ease-out;
    &::backdrop {
      background: #0b101077;
    }
    & form {
      display: grid;
      grid-template-columns: minmax(0, 1fr);
      gap: 0.875rem;
    }
    & h2 {
      font-size: 1.0625rem;
    }
    & form > .buttons {
      justify-content: end;
      margin-top: 0.25rem;
    }
  }
`;
