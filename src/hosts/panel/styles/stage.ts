import { css } from "lit";

/** Where views, their details and notices appear, and the coverage bars below. */
export const stage = css`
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
    background: var(--wash);
    box-shadow: 0 0 0 1rem var(--paper);
    pointer-events: none;
  }
`;
