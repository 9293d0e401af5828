import { css } from "lit";

/** States, notes and cards. */
export const content = css`
  .blank {
    display: grid;
    flex: 1;
    place-content: safe center;
    justify-items: center;
    gap: 0.375rem;
    min-height: 0;
    padding: 1.5rem 1.5rem 3rem;
    overflow-y: auto;
    text-align: center;
    & h3 {
      font-size: 1rem;
    }
    & p {
      max-width: 21rem;
      color: var(--muted);
      text-wrap: balance;
    }
    & .buttons {
      margin-top: 0.625rem;
    }
  }
  .emblem {
    display: grid;
    place-items: center;
    width: 3rem;
    height: 3rem;
    margin-bottom: 0.375rem;
    border-radius: var(--radius);
    & .icon {
      width: 1.5rem;
      height: 1.5rem;
    }
  }
  .loading {
    display: grid;
    gap: 0.75rem;
    padding: 1rem var(--gutter, 1rem);
    & i {
      height: 2.75rem;
      border-radius: var(--corner);
      background: var(--hover);
      animation: pulse 1.2s 0.15s infinite alternate both;
    }
    .scroll > & {
      padding-inline: 0;
    }
  }
  .note {
    display: flex;
    gap: 0.625rem;
    padding: 0.6875rem 0.8125rem;
    border-radius: var(--corner);
    background: color-mix(in srgb, var(--tone) 9%, var(--paper));
    font-size: 0.8125rem;
    & > .icon {
      margin-top: 1px;
      color: var(--tone);
    }
    & > div {
      flex: 1;
      min-width: 0;
    }
  }
  .note.warning {
    background: color-mix(in srgb, #f5b324 14%, var(--paper));
  }
  .explained {
    margin-top: 0.375rem;
  }
  .failures {
    display: flex;
    align-items: start;
    flex-wrap: wrap;
    gap: 0.5rem 0.75rem;
    & > div {
      flex: 1 1 12rem;
    }
  }
  .card {
    border: 1px solid var(--line);
    border-radius: var(--corner);
    & li {
      display: flex;
      align-items: center;
      gap: 0.625rem 1rem;
      padding: 0.75rem 1rem;
    }
    & li + li {
      border-top: 1px solid var(--line);
    }
  }
  .lines {
    & .text {
      flex: 1;
      font-size: 0.9375rem;
    }
    & .link {
      flex: none;
      gap: 0;
    }
  }
  .offers li {
    flex-wrap: wrap;
    padding: 1rem;
    & > :first-child {
      flex: 1 1 14rem;
    }
  }
  annals-import,
  .explained {
    display: grid;
    gap: 0.5rem;
  }
  .dropzone {
    display: grid;
    align-content: center;
    justify-items: center;
    gap: 0.25rem;
    min-height: 13rem;
    padding: 1.25rem;
    border: 1px dashed var(--edge);
    border-radius: var(--corner);
    background: var(--wash);
    text-align: center;
    & p {
      text-wrap: balance;
    }
    & .button {
      margin-top: 0.625rem;
    }
    &.busy {
      border-style: solid;
    }
    & .meter {
      width: min(100%, 30rem);
      margin-top: 0.75rem;
      font-size: 0.8125rem;
      text-align: start;
    }
  }

  .conflict {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr) 1px minmax(0, 1fr);
    border: 1px solid var(--line);
    border-radius: var(--corner);
  }
  .versus {
    display: grid;
    place-content: center;
    background: var(--line);
    & span {
      width: 1.625rem;
      border: 1px solid var(--line);
      border-radius: 50%;
      background: var(--paper);
      color: var(--muted);
      font-size: 0.75rem;
      line-height: 1.5rem;
      text-align: center;
    }
  }
  .claim {
    display: grid;
    grid-template-rows: auto 1fr auto;
    gap: 0.625rem;
    padding: 1rem 1.375rem;
    & .text {
      font-size: 0.9375rem;
    }
    & .buttons {
      gap: 0.5rem 0.875rem;
    }
  }
  @container view (max-width: 26rem) {
    .conflict {
      grid-template: auto 1px auto / minmax(0, 1fr);
    }
    .claim {
      padding: 1rem;
    }
  }
`;
