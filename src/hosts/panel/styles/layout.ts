import { css } from "lit";

/** The frame and its tabs, at their narrowest. */
export const layout = css`
  .shell {
    --gutter: 1rem;
    position: relative;
    display: grid;
    grid-template: "side" auto "stage" minmax(0, 1fr) "coverage" auto / minmax(0, 1fr);
    height: 100%;
  }
  .side {
    grid-area: side;
    border-bottom: 1px solid var(--line);
    background: var(--wash);
  }
  .chooser {
    display: flex;
    align-items: center;
    gap: 0.25rem 0.625rem;
    padding: 0.625rem var(--gutter) 0.125rem;
    & span {
      flex: none;
      color: var(--muted);
      font-size: 0.75rem;
      font-weight: 560;
    }
    & select {
      flex: 1;
    }
  }
  .tabs {
    display: flex;
    gap: 2px;
    padding: 0.375rem;
  }
  [role="tab"] {
    position: relative;
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: 0.125rem;
    min-height: 2.5rem;
    padding: 0.3125rem 0;
    border-radius: var(--corner);
    color: var(--muted);
    font-size: 0.6875rem;
    font-weight: 530;
    white-space: nowrap;
    outline-offset: -2px;
    &:hover {
      background: var(--hover);
      color: var(--ink);
    }
    &[aria-selected="true"] {
      background: var(--tint);
      color: var(--accent);
    }
    & :is(.name, .rest) {
      display: none;
    }
    & .count {
      position: absolute;
      top: 1px;
      left: calc(50% + 0.25rem);
      min-width: 1rem;
      padding: 0 0.25rem;
      border-radius: 1rem;
      background: #f5c866;
      color: #3d2700;
      font-size: 0.6875rem;
      font-weight: 620;
      line-height: 1rem;
      text-align: center;
    }
  }
`;
