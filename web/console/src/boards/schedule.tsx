import type { Definition, Schedule } from "laurel-client";
import { date, errorText, relative, weekday } from "../format.js";
import { t, type Label } from "../i18n.js";
import { useLoad } from "../load.js";
import { choices, Select, Text } from "../ui/inputs.js";
import { Id, Loaded, Notice } from "../ui/parts.js";
import { binder, Section, type DraftProps, type Edit } from "./draft.js";
import { everies } from "./labels.js";

export const timezones = ["UTC", ...Intl.supportedValuesOf("timeZone")];

const rhythms = {
  never: "Never",
  ...everies,
  length: "After a fixed length",
  cron: "Cron schedule",
  manual: "By hand",
  event: "One-off event",
  window: "Rolling window",
} satisfies Record<string, Label>;

type Rhythm = keyof typeof rhythms;
type PeriodRule = NonNullable<Definition["period"]>;

function rhythmOf({ period, window, opens_at, closes_at }: Definition): Rhythm {
  if (period) return period.every ?? ("cron" in period ? "cron" : "length");
  if (window) return "window";
  return (opens_at ?? closes_at) === undefined ? "never" : "event";
}

const hasDays = (rhythm: Rhythm) => rhythm in everies && rhythm !== "hour";

/** Returns the keys about time under a new rhythm, with whatever of the old one still applies. */
function withRhythm(rhythm: Rhythm, old: PeriodRule = {}): Definition {
  const none = { period: undefined, window: undefined, opens_at: undefined, closes_at: undefined };
  const { timezone, grace, retain, closing } = old;
  const period = (schedule: Schedule) => ({ ...none, period: { ...schedule, timezone, grace, retain, closing } });
  switch (rhythm) {
    case "never":
      return none;
    case "event":
      return { ...none, opens_at: "", closes_at: "" };
    case "window":
      return { ...none, window: { length: "7d", step: "1h" } };
    case "cron":
      return period({ cron: "0 5 * * 1,4" });
    case "length":
      return period({ length: "14d" });
    default:
      return period({ every: rhythm, day_start: hasDays(rhythm) ? old.day_start : undefined });
  }
}

const weekdays = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

export function ScheduleSection({ draft, edit, existing }: DraftProps & { existing?: string }) {
  const { period, window } = draft;
  const rhythm = rhythmOf(draft);
  const inWindow = window && binder(window, (changes) => edit({ window: { ...window, ...changes } }));
  return (
    <Section title={t("Resets")} about={t("When the board starts afresh. Each period is archived and pays its rewards.")}>
      <div class="fields">
        <Select
          label={t("Reset")}
          value={rhythm}
          options={choices(rhythms)}
          onChange={(rhythm) => edit(withRhythm(rhythm, period))}
        />
        {period && (
          <PeriodInputs period={period} rhythm={rhythm} edit={(changes) => edit({ period: { ...period, ...changes } })} />
        )}
        {rhythm === "event" &&
          (["opens_at", "closes_at"] as const).map((key) => (
            <Text
              label={key === "opens_at" ? t("Starts") : t("Ends")}
              placeholder="2030-01-31T20:00:00+08:00"
              value={draft[key] ?? ""}
              onChange={(time) => edit({ [key]: time })}
            />
          ))}
        {inWindow && <Text label={t("Length")} required {...inWindow.text("length")} />}
        {inWindow && <Text label={t("Step")} required {...inWindow.text("step")} />}
      </div>
      {period && rhythm !== "manual" && <Preview schedule={period} board={existing} />}
    </Section>
  );
}

function PeriodInputs({ period, rhythm, edit }: { period: PeriodRule; rhythm: Rhythm; edit: Edit<PeriodRule> }) {
  const { text, whole } = binder(period, edit);
  return (
    <>
      {rhythm === "cron" && <Text label={t("Cron expression")} required {...text("cron")} />}
      {rhythm === "length" && <Text label={t("Length")} required placeholder="14d" {...text("length")} />}
      {(rhythm === "cron" || rhythm === "length") && (
        <Text label={t("Starts")} placeholder="2030-01-31T05:00:00" {...text("start")} />
      )}
      {rhythm === "week" && (
        <Select
          label={t("Week starts on")}
          options={weekdays.map((day, i) => [day, weekday(i, "long")])}
          {...text("week_start")}
          value={period.week_start ?? "monday"}
        />
      )}
      {hasDays(rhythm) && <Text label={t("Day starts at")} placeholder="00:00" {...text("day_start")} />}
      {rhythm !== "manual" && <Text label={t("Time zone")} placeholder="UTC" suggestions={timezones} {...text("timezone")} />}
      <Text label={t("Grace for late scores")} placeholder="1m" {...text("grace")} />
      <Text label={t("Periods kept")} placeholder={t("All")} {...whole("retain")} />
      <Select
        label={t("Closing of periods")}
        value={period.closing ?? "auto"}
        options={choices({ auto: "Automatic", manual: "By hand" })}
        onChange={(closing) => edit({ closing })}
      />
    </>
  );
}

/** Shows the server's own answer, so it cannot differ from what the board will do. */
function Preview({ schedule, board }: { schedule: Schedule; board?: string }) {
  const periods = useLoad((api) => api.previewSchedule(schedule, { board, limit: 4 }), [schedule, board]);
  return (
    <div class="preview" role="group" aria-label={t("Next resets")}>
      <h3>{t("Next resets")}</h3>
      {periods.error ? (
        <Notice tone="warn">{errorText(periods.error)}</Notice>
      ) : (
        <Loaded of={periods}>
          {(periods) => (
            <ol>
              {periods.map(({ id, end }) => (
                <li>
                  <Id>{id}</Id>
                  {end && <time dateTime={end}>{inZone(end, schedule.timezone)}</time>}
                  {end && <span class="muted">{relative(end)}</span>}
                </li>
              ))}
            </ol>
          )}
        </Loaded>
      )}
    </div>
  );
}

function inZone(time: string, timeZone = "UTC"): string {
  const parts = {
    weekday: "short",
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
  } as const;
  try {
    return date(time, { ...parts, timeZoneName: "short", timeZone });
  } catch {
    return time; // the server knows zones that an older browser does not
  }
}
