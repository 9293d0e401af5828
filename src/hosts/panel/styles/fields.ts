import { css } from "lit";

/** Text fields, menus and choices. */
export const fields = css`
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
      right 16px center,
      right 12px center;
    background-size: 4px 4px;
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
`;
