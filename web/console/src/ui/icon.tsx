const ring = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";

const paths = {
  podium: "M3 20h18M9 20V5h6v15M4 20v-9h5M15 14h5v6",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4.5 20c1-3.5 4-5 7.5-5s6.5 1.5 7.5 5",
  shield: "M12 3 4.5 6v6c0 4.5 3 7.5 7.5 9 4.5-1.5 7.5-4.5 7.5-9V6zM9 12l2.2 2.2L15 10",
  bars: "M5 20v-7M10 20V5M15 20V10M20 20v-4",
  pulse: "M3 12h4l3-7 4 14 3-7h4",
  key: "M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M11.3 12.3 20 4M16.5 7.5l3 3",
  bolt: "M13 3 5 13.5h6L10.5 21 19 10h-6z",
  scroll: "M6 3h12v18H6zM9.5 8h5M9.5 12h5M9.5 16h3",
  code: "m8 7-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  clock: `${ring}M12 7.5V12l3 2`,
  ban: `${ring}M5.7 5.7l12.6 12.6`,
  globe: `${ring}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5",
  alert: `${ring}M12 7.5v5.5M12 16.4v.1`,
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.3 15.3 20 20",
  hash: "M10 4 8 20M16 4l-2 16M5 9h15M4 15h15",
  gift: "M4 8h16v4H4zM5.5 12v8h13v-8M12 8v12M12 8C7 8 7 2 12 8c5-6 5 0 0 0",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  plus: "M12 5v14M5 12h14",
  check: "m5 12.5 4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6 6 18",
  left: "m14.5 6-6 6 6 6",
  right: "m9.5 6 6 6-6 6",
  top: "M6 5h12M12 20V9M7 13.5l5-5 5 5",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  upload: "M12 16V5M7.5 9 12 4.5 16.5 9M5 20h14",
  copy: "M9 9h11v11H9zM5.5 15H4V4h11v1.5",
  menu: "M4 7h16M4 12h16M4 17h16",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
