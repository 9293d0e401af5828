import { css } from "lit";

/** Lists and their rows. */
export const lists = css`
  annals-list {
    display: block;
    flex: 1;
    min-height: 0;
  }
  .list {
    height: 100%;
    padding: 2px calc(var(--gutter) - 0.75rem) 0.75rem;
    overflow-y: auto;
    overflow-anchor: none;
    outline: none;
    &:focus-visible [aria-selected="true"] .row {
      outline: 2px solid var(--accent);
      outline-offset: -2px;
    }
  }
  [role="option"] {
    width: 100%;
  }
  .row {
    position: relative;
    display: grid;
    gap: 0.1875rem;
    padding: 0.6875rem 0.75rem;
    border-radius: var(--corner);
    cursor: pointer;
    &:hover {
      background: var(--hover);
    }
    &::after {
      content: "";
      position: absolute;
      inset: auto 0.75rem 0;
      border-bottom: 1px solid var(--line);
    }
    & .text {
      display: -webkit-box;
      overflow: hidden;
      font-size: 0.9375rem;
      line-height: 1.45;
      white-space: normal;
      -webkit-box-orient: vertical;
      -webkit-line-clamp: 3;
    }
    &.past .text {
      color: var(--muted);
    }
    &.beside {
      display: flex;
      align-items: center;
      gap: 0.75rem;
      padding-block: 0.5625rem;
    }
    &.beside > :nth-child(2) {
      flex: 1;
      min-width: 0;
    }
    &.beside > .icon {
      color: var(--muted);
    }
    &.event {
      align-items: start;
    }
    &.event .facts {
      justify-content: space-between;
      row-gap: 0;
    }
    &.event strong {
      color: var(--ink);
      font-size: 0.8125rem;
      font-weight: 560;
      line-height: 1.875rem;
    }
    &.event .text {
      color: var(--muted);
      font-size: 0.8125rem;
      -webkit-line-clamp: 2;
    }
    &.inert {
      background: none;
      cursor: default;
    }
  }
  .inspecting [aria-selected="true"] .row:not(.inert) {
    background: var(--tint);
    &::after {
      border: 0;
    }
  }
  .facts {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.125rem 0.625rem;
    min-width: 0;
    color: var(--muted);
    font-size: 0.75rem;
  }
  .origin {
    display: inline-flex;
    align-items: center;
    gap: 0.25rem;
    & .icon {
      width: 0.875rem;
      height: 0.875rem;
    }
  }
  .summary {
    padding: 0 var(--gutter) 0.25rem;
    color: var(--muted);
    font-size: 0.75rem;
  }
  .badge,
  .tag {
    padding: 0 0.4375rem;
    border-radius: 0.625rem;
    font-size: 0.75rem;
    line-height: 1.25rem;
    white-space: nowrap;
  }
  .badge,
  .avatar,
  .emblem {
    background: color-mix(in srgb, var(--tone, var(--accent)) 11%, var(--paper));
    color: var(--tone, var(--accent));
  }
  .badge {
    font-weight: 560;
  }
  .tag {
    max-width: 12rem;
    overflow: hidden;
    box-shadow: inset 0 0 0 1px color-mix(in srgb, currentColor 20%, transparent);
    text-overflow: ellipsis;
  }
  .tag + .tag {
    margin-inline-start: -0.3125rem;
  }
  button.tag {
    min-height: 1.5rem;
    margin: 0;
    color: var(--accent);
    font-weight: 530;
    &:hover {
      background: var(--tint);
    }
  }
  .avatar {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.875rem;
    height: 1.875rem;
    border-radius: 50%;
    font-weight: 600;
    & .icon {
      width: 1rem;
      height: 1rem;
    }
  }
`;
