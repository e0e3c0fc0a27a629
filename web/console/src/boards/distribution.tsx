import type { Board } from "laurel-client";
import { count, rough, score } from "../format.js";
import { t } from "../i18n.js";
import { useLoad } from "../load.js";
import { href, route } from "../router.js";
import { BarChart } from "../ui/charts.js";
import { Card, Loaded } from "../ui/parts.js";
import { Tier } from "../ui/standings.js";
import type { TableProps } from "./standings.js";

/** Returns the entry that has a share of the table above it. */
export async function entryAt(table: Board, share: number) {
  const total = await table.count();
  const [entry] = (await table.page({ offset: Math.floor(total * share), limit: 1 })).entries;
  return { total, entry };
}

/** On a large table the few best lie so far out that they would squeeze all others into one bar. */
async function histogram(table: Board, lowerIsBetter: boolean) {
  const { total, entry } = await entryAt(table, 0.01);
  const edge = total >= 1000 ? entry?.score : undefined;
  return { trimmed: edge !== undefined, buckets: await table.histogram({ buckets: 36, [lowerIsBetter ? "min" : "max"]: edge }) };
}

export function Distribution({ board: { id, fields }, table }: TableProps) {
  const lowerIsBetter = fields[0]?.order === "asc";
  const counts = useLoad((api) => histogram(api.board(id, table), lowerIsBetter), [id, table, lowerIsBetter], 3000);
  if (counts.value?.buckets.length === 0) return null;
  return (
    <Card title={t("Score distribution")} about={counts.value?.trimmed ? t("Without the best 1%.") : undefined}>
      <Loaded of={counts}>
        {({ buckets }) => (
          <BarChart
            title={t("Score distribution")}
            series={[t("Entries")]}
            height={150}
            points={buckets.map(({ min, max, count }) => ({
              label: rough(Number(min)),
              caption: min === max ? score(min) : `${score(min)} – ${score(max)}`,
              values: [count],
            }))}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function Tiers({ board: { id }, table }: TableProps) {
  const tiers = useLoad((api) => api.board(id, table).tiers(), [id, table], 3000);
  const most = Math.max(1, ...(tiers.value ?? []).map(({ total }) => total));
  return (
    <Card title={t("Tiers")}>
      <Loaded of={tiers}>
        {(tiers) => (
          <div class="shares">
            {tiers.map(({ name, total }) => (
              <a
                href={href(["boards", id], { ...table, tier: name })}
                aria-current={route.value.query.tier === name || undefined}
              >
                <Tier name={name} />
                <span class="share" style={{ "--share": total / most }} />
                <span class="number">{count(total)}</span>
              </a>
            ))}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
