import type { Checkins } from "laurel-client";
import { useState } from "preact/hooks";
import { addDays, count, day, weekday } from "../format.js";
import { t } from "../i18n.js";
import { useLoad } from "../load.js";
import { Icon } from "../ui/icon.js";
import { Card, Loaded } from "../ui/parts.js";

export function CheckinCalendar({ id }: { id: string }) {
  const [chosen, setChosen] = useState<string>();
  const checkins = useLoad((api) => api.player(id).checkins(chosen), [id, chosen]);
  const month = chosen ?? checkins.value?.today.slice(0, 7);
  const turn = (days: number) => () => month && setChosen(addDays(`${month}-15`, days).slice(0, 7));
  const arrows = (
    <>
      <button class="square small" aria-label={t("Previous month")} onClick={turn(-30)}>
        <Icon name="left" />
      </button>
      <button class="square small" aria-label={t("Next month")} onClick={turn(30)}>
        <Icon name="right" />
      </button>
    </>
  );
  return (
    <Card title={t("Check-ins")} about={month && day(`${month}-01`, { year: "numeric", month: "long" })} actions={arrows}>
      <Loaded of={checkins}>{(checkins) => month && <Month month={month} checkins={checkins} />}</Loaded>
    </Card>
  );
}

function Month({ month, checkins }: { month: string; checkins: Checkins }) {
  const first = `${month}-01`;
  const days = Array.from({ length: 31 }, (_, i) => addDays(first, i)).filter((day) => day.startsWith(month));
  const tallies = [
    [t("Streak"), checkins.streak],
    [t("Longest"), checkins.longest],
    [t("Total"), checkins.total],
  ] as const;
  return (
    <div class="stack">
      <div class="calendar">
        {Array.from({ length: 7 }, (_, i) => (
          <small class="muted">{weekday(i, "narrow")}</small>
        ))}
        {days.map((day, i) => (
          <time
            dateTime={day}
            class={checkins.days.includes(day) ? "on" : undefined}
            aria-current={day === checkins.today ? "date" : undefined}
            style={i === 0 ? { gridColumnStart: String(new Date(first).getUTCDay() || 7) } : undefined}
          >
            {i + 1}
            {checkins.days.includes(day) && <span class="unseen">{t("Checked in")}</span>}
          </time>
        ))}
      </div>
      <div class="tallies">
        {tallies.map(([label, days]) => (
          <div>
            <strong>{count(days)}</strong>
            <small class="muted">{label}</small>
          </div>
        ))}
      </div>
    </div>
  );
}
