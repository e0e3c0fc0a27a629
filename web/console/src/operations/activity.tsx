import type { Cohort } from "laurel-client";
import { useState } from "preact/hooks";
import { addDays, count, day } from "../format.js";
import { t } from "../i18n.js";
import { useLoad } from "../load.js";
import { BarChart } from "../ui/charts.js";
import { choices, Segments } from "../ui/inputs.js";
import { Card, Empty, Loaded, Page, Stat } from "../ui/parts.js";
import { Table, type Column } from "../ui/table.js";

/** How many days each chart looks back. */
const spans = { day: 30, week: 12 * 7, month: 365 };
const returnDays = [1, 3, 7, 14];

export function ActivityPage() {
  const calendar = useLoad((api) => api.calendar(), [], 60_000);
  return (
    <Page
      title={t("Activity")}
      about={calendar.value && t("Distinct players, by the days of {timezone}.", { timezone: calendar.value.timezone })}
    >
      <Loaded of={calendar}>
        {({ today }) => (
          <div class="stack">
            <div class="card stats">
              <Actives label={t("Today")} to={today} days={1} />
              <Actives label={t("Yesterday")} to={addDays(today, -1)} days={1} />
              <Actives label={t("7 days")} to={today} days={7} />
              <Actives label={t("30 days")} to={today} days={30} />
            </div>
            <Series today={today} />
            <Retention today={today} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Actives({ label, to, days }: { label: string; to: string; days: number }) {
  const activity = useLoad((api) => api.activity({ from: addDays(to, 1 - days), to }), [to, days], 15_000).value;
  return <Stat label={label}>{activity && count(activity.active)}</Stat>;
}

function Series({ today }: { today: string }) {
  const [by, setBy] = useState<keyof typeof spans>("day");
  const activity = useLoad((api) => api.activity({ from: addDays(today, 1 - spans[by]), to: today, by }), [today, by], 60_000);
  const units = (
    <Segments
      label={t("View")}
      value={by}
      options={choices({ day: "Daily", week: "Weekly", month: "Monthly" })}
      onChange={setBy}
    />
  );
  return (
    <Card title={t("Active players")} actions={units}>
      <Loaded of={activity}>
        {({ series = [] }) => (
          <BarChart
            title={t("Active players")}
            series={[t("Players")]}
            height={240}
            points={series.map(({ from, to, active }) => ({
              label: by === "month" ? day(from, { month: "short" }) : day(from),
              caption: from === to ? day(from) : `${day(from)} – ${day(to)}`,
              values: [active],
            }))}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Retention({ today }: { today: string }) {
  const cohorts = useLoad(
    (api) => api.retention({ from: addDays(today, -15), to: addDays(today, -1), after: returnDays }),
    [today],
  );
  const share = (after: number) => (cohort: Cohort) => {
    const active = cohort.retained.find((back) => back.after === after)?.active;
    if (active === undefined) return null;
    return (
      <span class="heat" style={{ "--share": active / cohort.players }}>
        {Math.round((100 * active) / cohort.players)}%
      </span>
    );
  };
  const columns: Column<Cohort>[] = [
    { head: t("First seen"), cell: ({ from }) => day(from) },
    { head: t("New players"), kind: "number", cell: ({ players }) => count(players) },
    ...returnDays.map((n): Column<Cohort> => ({ head: t("Day {n}", { n }), kind: "number", cell: share(n) })),
  ];
  const none = (
    <Empty icon="bars" title={t("Nothing to chart yet")}>
      {t("A day's new players appear here the day after.")}
    </Empty>
  );
  return (
    <Card title={t("Retention")} about={t("The share of each day's new players who came back.")} flush>
      <Loaded of={cohorts}>
        {(cohorts) => <Table rows={cohorts.filter(({ players }) => players > 0)} columns={columns} empty={none} matrix />}
      </Loaded>
    </Card>
  );
}
