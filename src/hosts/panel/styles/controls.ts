import { css } from "lit";

/** Buttons, fields, meters and dialogs. */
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

  input:where(:not([type="radio"], [type="checkbox"])),
  select,
  textarea {
    min-width: 0;
    min-height: 2.25rem;
    padding: 0.375rem 0.625rem;
    border: 1px solid var(--edge);
    border-radius: var(--corner);
    background-color: var(--paper);
    outline-offset: -1px;
  }
  select {
    max-width: 100%;
    padding-right: 1.875rem;
    appearance: none;
    background-image:
      linear-gradient(45deg, transparent 50%, var(--muted) 50%),
      linear-gradient(135deg, var(--muted) 50%, transparent 50%);
    background-position:
      right 1rem center,
      right 0.75rem center;
    background-size: 0.25rem 0.25rem;
    background-repeat: no-repeat;
    text-overflow: ellipsis;
  }
  textarea {
    resize: vertical;
    font-size: 0.9375rem;
  }
  ::placeholder {
    color: color-mix(in srgb, var(--ink) 60%, var(--paper));
  }
  ::-webkit-search-cancel-button {
    filter: grayscale(1);
    cursor: pointer;
  }
  ::file-selector-button {
    margin-right: 0.625rem;
    border: 0;
    border-radius: 5px;
    background: var(--line);
    color: inherit;
    font: inherit;
  }
  .search {
    position: relative;
    display: flex;
    flex: 1;
    align-items: center;
    min-width: 0;
    & .icon {
      position: absolute;
      left: 0.625rem;
      color: var(--muted);
    }
    & input {
      width: 100%;
      padding-left: 2.125rem;
      text-overflow: ellipsis;
    }
  }
  .field {
    display: grid;
    gap: 0.3125rem;
    min-width: 0;
  }
  .field > span,
  legend {
    padding: 0;
    font-size: 0.8125rem;
    font-weight: 560;
  }
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(7rem, 1fr));
    gap: 0.625rem;
    margin: 0.75rem 0 0.375rem;
  }
  .inline {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    white-space: nowrap;
  }
  .choices {
    display: grid;
    gap: 0.375rem;
    border: 0;
    & legend {
      margin-bottom: 0.3125rem;
    }
  }
  .choice {
    display: flex;
    align-items: start;
    gap: 0.625rem;
    padding: 0.5625rem 0.75rem;
    border: 1px solid var(--line);
    border-radius: var(--corner);
    cursor: pointer;
    & > span {
      display: grid;
    }
    & input {
      flex: none;
      width: 1rem;
      height: 1rem;
      margin: 0.1875rem 0 0;
      accent-color: var(--accent);
    }
    &:has(:checked) {
      border-color: var(--accent);
      background: var(--tint);
    }
  }
  summary {
    width: fit-content;
    border-radius: 4px;
    color: var(--muted);
    font-weight: 530;
    cursor: pointer;
  }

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
