import type { DefinedBoard, Outcome, Period } from "laurel-client";
import { t, type Label } from "../i18n.js";
import { Badge, type Tone } from "../ui/parts.js";

export const operators = { set: "Latest score", best: "Best score", add: "Running total" } satisfies Record<string, Label>;

export const everies = {
  hour: "Hourly",
  day: "Daily",
  week: "Weekly",
  month: "Monthly",
  quarter: "Quarterly",
  year: "Yearly",
} satisfies Record<string, Label>;

export const outcomes: Record<Outcome, Label> = {
  applied: "Applied",
  unchanged: "Unchanged",
  duplicate: "Duplicate",
  dropped: "Dropped",
  held: "Held",
};

const states: Record<Period["state"], [Label, Tone]> = {
  upcoming: ["Upcoming", "plain"],
  open: ["Open", "good"],
  ended: ["Ended", "warn"],
  review: ["In review", "warn"],
  closing: ["Closing", "warn"],
  closed: ["Closed", "plain"],
};

export function PeriodState({ state }: Pick<Period, "state">) {
  const [label, tone] = states[state];
  return <Badge tone={tone}>{t(label)}</Badge>;
}

export function isTimed(board: DefinedBoard): boolean {
  return Boolean(board.period ?? board.opens_at ?? board.closes_at);
}

export function ofPlayers(board: DefinedBoard): boolean {
  return (board.subject ?? "player") === "player";
}

function rhythm({ period, window, opens_at, closes_at }: DefinedBoard): string {
  if (window) return t("Last {length}", { length: window.length });
  if (!period) return (opens_at ?? closes_at) ? t("One-off event") : t("All time");
  if (period.length) return t("Every {length}", { length: period.length });
  if (!period.every) return t("Cron schedule");
  return period.every === "manual" ? t("By hand") : t(everies[period.every]);
}

/** Says in a few words what kind of board this is. */
export function Traits({ board }: { board: DefinedBoard }) {
  return (
    <>
      <Badge>{rhythm(board)}</Badge>
      <Badge>{board.source ? t("Derived") : t(operators[board.operator])}</Badge>
      {board.subject === "group" && <Badge>{t("Groups")}</Badge>}
      {board.league ? <Badge>{t("League")}</Badge> : board.partitions !== "none" && <Badge>{t("Partitioned")}</Badge>}
      {board.guard && <Badge>{t("Guarded")}</Badge>}
      {board.public && <Badge tone="good">{t("Public")}</Badge>}
    </>
  );
}
