import { html } from "lit";

const ring = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  memories: "M6 5.5A1.5 1.5 0 0 1 7.5 4h9A1.5 1.5 0 0 1 18 5.5V20l-6-4-6 4z",
  timeline: `${ring(12, 12, 8.5)}M12 7.5V12l3 2`,
  entities: `${ring(9, 8.5, 3.2)}M3 19.5a6 5.5 0 0 1 12 0M15.5 5.5a3.2 3.2 0 0 1 0 6M18 14.8a5.5 5.5 0 0 1 3 4.7`,
  conflicts: "M12 20v-7L5 5M5 10V5h5M14.5 10 19 5M14 5h5v5",
  profile: `${ring(12, 12, 8.5)}${ring(12, 10, 2.8)}M6.5 18.3a6.5 6.5 0 0 1 11 0`,
  activity: "M3 12h4l2.5-7 5 14 2.5-7h4",
  data: "M3.5 5h17v4h-17zM5 9v9.5a1 1 0 0 0 1 1h12a1 1 0 0 0 1-1V9M10 13h4",
  search: `${ring(11, 11, 6.5)}M16 16l4.5 4.5`,
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6 6 18",
  back: "M14.5 6l-6 6 6 6",
  next: "M9.5 6l6 6-6 6",
  edit: "M4 20l1-4.5L16 4.5a2.4 2.4 0 0 1 3.5 3.5l-11 11zM14 6.5l3.5 3.5",
  trash: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l.8 12.5h9.4L17.5 7M10.2 11v5M13.8 11v5",
  undo: "M4.5 5v5h5M4.8 10A7.6 7.6 0 1 1 5 15",
  check: "M5 12.5l4.5 4.5L19 7.5",
  message: "M4 6.5A1.5 1.5 0 0 1 5.5 5h13A1.5 1.5 0 0 1 20 6.5v8.5a1.5 1.5 0 0 1-1.5 1.5H9L4 20z",
  upload: "M12 15V4.5M7.5 9 12 4.5 16.5 9M4.5 15v4.5h15V15",
  download: "M12 4.5V15M7.5 10.5 12 15l4.5-4.5M4.5 15v4.5h15V15",
  lock: "M5.5 10.5h13v9.5h-13zM8.5 10.5V7.5a3.5 3.5 0 0 1 7 0v3",
  warning: "M12 4 21 19.5H3zM12 10v4.2M12 16.9v.1",
  info: `${ring(12, 12, 8.5)}M12 11v5M12 8v.1`,
};

export type IconName = keyof typeof PATHS;

export const icon = (name: IconName) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
