import { css } from "lit";

/** The frame, narrow first: tabs above, then a sidebar, then the details beside the list. */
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
      background: var(--warning);
      color: var(--paper);
      font-size: 0.6875rem;
      font-weight: 620;
      line-height: 1rem;
      text-align: center;
    }
  }

  .stage {
    position: relative;
    display: grid;
    grid-area: stage;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  }
  #view {
    container: view / inline-size;
  }
  #view,
  .inspector {
    grid-area: 1 / 1;
    min-height: 0;
  }
  #view > *,
  .inspector {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  /* Not removed, so that the list keeps its place. */
  .inspecting #view {
    visibility: hidden;
  }
  .inspector {
    background: var(--paper);
    & > header {
      display: flex;
      align-items: center;
      justify-content: space-between;
      padding: 0.75rem 0.625rem 0.375rem var(--gutter);
    }
    & > header h2 {
      color: var(--muted);
      font-size: 0.8125rem;
      font-weight: 560;
      letter-spacing: 0;
    }
  }
  .heading {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 0.75rem;
    padding: var(--gutter) var(--gutter) 0.875rem;
    & p {
      color: var(--muted);
      font-size: 0.8125rem;
    }
  }
  .toolbar {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    padding: 0 var(--gutter) 0.625rem;
    &.wraps {
      flex-wrap: wrap;
    }
  }
  .last {
    margin-inline-start: auto;
  }
  .banners {
    display: grid;
    gap: 0.5rem;
    padding: 0 var(--gutter);
    &:has(*) {
      padding-bottom: 0.625rem;
    }
  }
  .scroll {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    grid-auto-rows: max-content;
    gap: 0.875rem;
    min-height: 0;
    padding: 0.25rem var(--gutter) var(--gutter);
    overflow-y: auto;
    outline-offset: -2px;
  }

  annals-coverage {
    grid-area: coverage;
    border-top: 1px solid var(--line);
    background: var(--wash);
  }
  .coverage {
    display: flex;
    align-items: center;
    gap: 0.75rem;
    padding: 0.375rem 0.375rem 0.5rem var(--gutter);
    font-size: 0.6875rem;
    white-space: nowrap;
    & :is(.caption, .state) {
      display: none;
    }
    & :is(.meter, .unknown) {
      flex: 1;
    }
    & .button {
      order: 1;
      margin-inline-start: auto;
    }
  }
  .notices {
    position: absolute;
    inset: auto 1rem 1rem;
    display: grid;
    justify-content: center;
    pointer-events: none;
  }
  .notice {
    padding: 0.5rem 0.875rem;
    border-radius: var(--corner);
    background: var(--ink);
    color: var(--paper);
    font-weight: 530;
    animation: arrive 0.16s ease-out;
  }
  .dropping {
    position: absolute;
    inset: 0.5rem;
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 0.5rem;
    border: 2px dashed var(--accent);
    border-radius: var(--corner);
    background: color-mix(in srgb, var(--paper) 94%, transparent);
    & * {
      pointer-events: none;
    }
  }

  @container panel (min-width: 28rem) {
    [role="tab"] .name,
    .coverage .state {
      display: inline;
    }
  }
  @container panel (min-width: 46rem) {
    .shell {
      --gutter: 1.5rem;
      grid-template: "side stage" minmax(0, 1fr) "coverage stage" auto / 13rem minmax(0, 1fr);
    }
    .side,
    annals-coverage {
      border: 0;
      border-inline-end: 1px solid var(--line);
    }
    .side {
      overflow-y: auto;
    }
    .chooser {
      flex-direction: column;
      align-items: stretch;
      padding: 1rem 0.75rem 0;
    }
    .tabs {
      flex-direction: column;
      padding: 1rem 0.75rem;
    }
    [role="tab"] {
      flex: none;
      flex-direction: row;
      justify-content: start;
      gap: 0.625rem;
      min-height: 2.25rem;
      padding: 0 0.625rem;
      font-size: inherit;
      & .rest {
        display: inline;
      }
      & .count {
        position: static;
        min-width: 1.125rem;
        margin-inline-start: auto;
        line-height: 1.125rem;
      }
    }
    .coverage {
      display: grid;
      grid-template-columns: 1fr auto;
      gap: 0.625rem;
      padding: 0 1.375rem 1.375rem;
      font-size: 0.75rem;
      & .caption {
        display: block;
        color: var(--muted);
        font-weight: 560;
      }
      & .button {
        order: 0;
        margin: -0.5rem;
      }
      & :is(.meter, .unknown) {
        grid-column: 1 / -1;
      }
    }
  }
  @container panel (min-width: 62rem) {
    .inspecting {
      grid-template-columns: minmax(0, 1fr) clamp(21rem, 40%, 30rem);
    }
    .inspecting #view {
      visibility: visible;
    }
    .inspector {
      grid-area: 1 / 2;
      border-inline-start: 1px solid var(--line);
      & > header {
        padding-top: 1.25rem;
      }
    }
  }
  @container view (max-width: 26rem) {
    .wraps :is(input, select) {
      flex: 1;
    }
    .wraps > :is(label, select) {
      flex: 1 1 11rem;
    }
    .heading:has(> .button) p {
      display: none;
    }
  }
  @media (forced-colors: active) {
    [role="tab"][aria-selected="true"],
    progress {
      border: 1px solid;
    }
  }
`;
