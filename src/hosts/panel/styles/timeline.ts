import { css } from "lit";

/** The timeline and its bars. */
export const timeline = css`
  .month {
    padding: 0.75rem 0.75rem 0.25rem;
    font-size: 0.8125rem;
    font-weight: 620;
  }
  .moment {
    position: relative;
    margin-inline-start: 1rem;
    padding-inline-start: 0.5rem;
    border-inline-start: 1px solid var(--edge);
    &::before {
      content: "";
      position: absolute;
      inset-block-start: 0.9375rem;
      inset-inline-start: -4px;
      width: 7px;
      height: 7px;
      border-radius: 50%;
      background: var(--accent);
      box-shadow: 0 0 0 3px var(--paper);
    }
    &:has(.past)::before {
      background: var(--edge);
    }
    & .row {
      padding-block: 0.5rem;
    }
    & .row::after {
      border: 0;
    }
  }
  .histogram {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 0.125rem;
    padding: 0.25rem var(--gutter) 0.375rem;
    color: var(--muted);
    font-size: 0.6875rem;
    & svg {
      border-bottom: 1px solid var(--line);
    }
    & g {
      fill: color-mix(in srgb, var(--accent) 65%, var(--paper));
      cursor: pointer;
    }
    & .later {
      fill: var(--edge);
    }
    & g:hover {
      fill: var(--accent);
    }
    & .reach {
      fill: transparent;
    }
  }
`;
