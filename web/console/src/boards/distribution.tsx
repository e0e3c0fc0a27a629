import { count, rough, score } from "../format.js";
import { t } from "../i18n.js";
import { useLoad } from "../load.js";
import { href, route } from "../router.js";
import { BarChart } from "../ui/charts.js";
import { Card, Loaded } from "../ui/parts.js";
import { Tier } from "../ui/standings.js";
import type { TableProps } from "./standings.js";

export function Distribution({ board: { id }, table }: TableProps) {
  const buckets = useLoad((api) => api.board(id, table).histogram({ buckets: 24 }), [id, table], 3000);
  if (buckets.value?.length === 0) return null;
  return (
    <Card title={t("Score distribution")}>
      <Loaded of={buckets}>
        {(buckets) => (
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
