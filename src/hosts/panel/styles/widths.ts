import { css } from "lit";

/** With room, the tabs gain names, then become a sidebar, and then details open beside the list. */
export const widths = css`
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
