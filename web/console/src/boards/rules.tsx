import type { Field, RewardRule, Tiers } from "laurel-client";
import { t } from "../i18n.js";
import { choices, Select, Text } from "../ui/inputs.js";
import { JsonInput } from "../ui/json.js";
import { binder, Rows, Section, type DraftProps, type Edit } from "./draft.js";
import { operators } from "./labels.js";

export function ScoringSection({ draft, edit }: DraftProps) {
  return (
    <Section title={t("Scoring")} about={t("Fields are compared in order. Numbers are exact, and never rounded.")}>
      <Rows
        rows={draft.fields ?? [{ name: "score" }]}
        onChange={(fields) => edit({ fields })}
        add={t("Add a field")}
        blank={{ name: "" }}
        least={1}
      >
        {(field, edit) => <FieldInputs field={field} edit={edit} />}
      </Rows>
      <div class="fields">
        <Select
          label={t("A member's score is")}
          value={draft.operator ?? "set"}
          options={choices(operators)}
          onChange={(operator) => edit({ operator })}
        />
        <Select
          label={t("Ties go to")}
          value={draft.ties ?? "first"}
          options={choices({
            first: "Whoever was first",
            last: "Whoever was last",
            id_asc: "The lower id",
            id_desc: "The higher id",
          })}
          onChange={(ties) => edit({ ties })}
        />
        <Select
          label={t("Equal scores rank")}
          value={draft.ranking ?? "ordinal"}
          options={[
            ["ordinal", "1, 2, 3, 4"],
            ["competition", "1, 2, 2, 4"],
            ["dense", "1, 2, 2, 3"],
          ]}
          onChange={(ranking) => edit({ ranking })}
        />
        <Select
          label={t("Partitions")}
          value={draft.partitions ?? "none"}
          options={choices({ none: "None", independent: "A member in many", exclusive: "A member in one" })}
          onChange={(partitions) => edit({ partitions })}
        />
      </div>
    </Section>
  );
}

function FieldInputs({ field, edit }: { field: Field; edit: Edit<Field> }) {
  const { text, whole } = binder(field, edit);
  return (
    <>
      <Text label={t("Field")} required {...text("name")} />
      <Select
        label={t("Better is")}
        value={field.order ?? "desc"}
        options={choices({ desc: "Higher", asc: "Lower" })}
        onChange={(order) => edit({ order })}
      />
      <Text
        label={t("Decimals")}
        placeholder={field.type === "float" ? "float" : "0"}
        disabled={field.type === "float"}
        {...whole("decimals")}
      />
      <Text label={t("Minimum")} {...text("min")} />
      <Text label={t("Maximum")} {...text("max")} />
    </>
  );
}

export function HistorySection({ draft, edit }: DraftProps) {
  const { snapshots } = draft;
  const every = snapshots?.every ?? snapshots?.length ?? snapshots?.cron ?? "";
  function schedule(value: string) {
    const { retain, timezone } = snapshots ?? { retain: 7 };
    edit({ snapshots: value === "" ? snapshots && { retain } : { every: value as "day", retain, timezone } });
  }
  return (
    <Section title={t("History")} about={t("Snapshots give the movement arrows and each player's rank over time.")}>
      <div class="fields">
        <Select<string>
          label={t("Snapshots")}
          value={every}
          options={choices({ "": "By hand", hour: "Hourly", day: "Daily", week: "Weekly" })}
          onChange={schedule}
        />
        <Text
          label={t("Snapshots kept")}
          placeholder={t("All")}
          {...binder(snapshots ?? {}, (changes) => edit({ snapshots: { ...snapshots, ...changes } })).whole("retain")}
        />
        <Text label={t("Submissions kept")} placeholder="0" {...binder(draft, edit).whole("history")} />
      </div>
    </Section>
  );
}

export function TiersSection({ draft: { tiers }, edit }: DraftProps) {
  const by = tiers?.by ?? "score";
  const setLevels = (levels: Tiers["levels"]) => edit({ tiers: levels.length > 0 ? { ...tiers, by, levels } : undefined });
  return (
    <Section title={t("Tiers")} about={t("Named bands such as Gold and Silver, best first.")}>
      {tiers && (
        <div class="fields">
          <Select
            label={t("Tiers go by")}
            value={by}
            options={choices({ score: "Score", rank: "Rank", percent: "Top percent" })}
            onChange={(by) => edit({ tiers: { ...tiers, by } })}
          />
        </div>
      )}
      <Rows rows={tiers?.levels ?? []} onChange={setLevels} add={t("Add a tier")} blank={{ name: "" }}>
        {(level, edit) => (
          <>
            <Text label={t("Name")} required {...binder(level, edit).text("name")} />
            <Text label={t("From")} {...binder(level, edit).text("from")} />
          </>
        )}
      </Rows>
    </Section>
  );
}

export function RewardsSection({ draft, edit }: DraftProps) {
  const blank: RewardRule = { grant: { coins: 100 } };
  return (
    <Section title={t("Rewards")} about={t("Paid when a period closes. A member gets the first rule that matches.")}>
      <Rows
        rows={draft.rewards ?? []}
        onChange={(rules) => edit({ rewards: rules.length > 0 ? rules : undefined })}
        add={t("Add a reward")}
        blank={blank}
      >
        {(rule, edit) => (
          <>
            <Text
              label={t("Ranks")}
              placeholder={t("Such as {example}", { example: "1-3" })}
              disabled={rule.percent !== undefined}
              {...binder(rule, edit).text("ranks")}
            />
            <Text label={t("Top percent")} disabled={rule.ranks !== undefined} {...binder(rule, edit).text("percent")} />
            <JsonInput label={t("Grant")} value={rule.grant} onChange={(grant) => edit({ grant })} />
          </>
        )}
      </Rows>
    </Section>
  );
}

export function GuardSection({ draft: { guard = {} }, edit }: DraftProps) {
  const editGuard: Edit<typeof guard> = (changes) => {
    const { on_anomaly, ...rules } = { ...guard, ...changes };
    const guarded = Object.values(rules).some(Boolean);
    edit({ guard: guarded ? { ...rules, on_anomaly: rules.max_jump ? on_anomaly : undefined } : undefined });
  };
  const { text, whole } = binder(guard, editGuard);
  return (
    <Section title={t("Fair play")} about={t("Limits on each member. A held score waits in the review queue.")}>
      <div class="fields">
        <Text label={t("Rate limit")} placeholder={t("Such as {example}", { example: "1/s" })} {...text("rate")} />
        <Text label={t("Attempts per period")} placeholder={t("No limit")} {...whole("max_attempts")} />
        <Text label={t("Largest jump")} placeholder={t("Such as {example}", { example: "10x" })} {...text("max_jump")} />
        {guard.max_jump && (
          <Select
            label={t("A larger jump is")}
            value={guard.on_anomaly ?? "hold"}
            options={choices({ hold: "Held", flag: "Flagged", reject: "Refused" })}
            onChange={(on_anomaly) => editGuard({ on_anomaly })}
          />
        )}
      </div>
    </Section>
  );
}
