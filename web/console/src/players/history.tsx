import type { BoardStanding, History, PastSubmission } from "laurel-client";
import { outcomes } from "../boards/labels.js";
import { count, date, moment, score } from "../format.js";
import { t } from "../i18n.js";
import { useLoad } from "../load.js";
import { refine, route } from "../router.js";
import { useStore } from "../store.js";
import { LineChart, type Point } from "../ui/charts.js";
import { Select } from "../ui/inputs.js";
import { Badge, Card, Empty, Loaded, When } from "../ui/parts.js";
import { Table, type Column } from "../ui/table.js";

/** Shows a player's past on the board that the address names, or else on their first. */
export function PlayerHistory({ id, ranks }: { id: string; ranks: BoardStanding[] }) {
  const { query } = useStore(route);
  const { board, partition } = query.board ? query : (ranks[0] ?? query);
  const history = useLoad(
    async (api) => (board ? api.board(board, { partition }).history(id) : null),
    [id, board, partition],
    5000,
  );
  if (!board) return null;

  const nameOf = (table: { board: string; partition?: string }) => [table.board, table.partition].filter(Boolean).join(" · ");
  const chosen = nameOf({ board, partition });
  function choose(name: string) {
    const table = ranks.find((entry) => nameOf(entry) === name);
    refine({ board: table?.board, partition: table?.partition });
  }
  const picker = (
    <div class="pickers inline">
      <Select
        label={t("Board")}
        value={chosen}
        options={ranks.map((entry) => [nameOf(entry), nameOf(entry)])}
        onChange={choose}
      />
    </div>
  );
  const now = ranks.find((entry) => nameOf(entry) === chosen);
  return (
    <>
      <Card title={t("Rank over time")} actions={picker}>
        <Loaded of={history}>{(history) => history && <RankChart history={history} now={now} />}</Loaded>
      </Card>
      {history.value && <Submissions submissions={history.value.submissions} />}
    </>
  );
}

function RankChart({ history: { periods, snapshots }, now }: { history: History; now?: BoardStanding }) {
  const recent = Date.now() - Date.parse(snapshots.at(-1)?.taken_at ?? "") < 86_400_000;
  const ofSnapshots = snapshots.map(({ rank, taken_at = "" }) => ({
    label: date(taken_at, recent ? { timeStyle: "short" } : { month: "short", day: "numeric" }),
    caption: moment(taken_at),
    values: [rank],
  }));
  const ofPeriods = periods
    .filter(({ period }) => period !== now?.period)
    .map(({ rank, period = "" }) => ({ label: period, values: [rank] }));
  const present = now ? [{ label: t("Now"), values: [now.rank] }] : [];
  const charts = [
    { title: t("Snapshots"), past: ofSnapshots as Point[] },
    { title: t("Periods"), past: ofPeriods },
  ].filter(({ past }) => past.length > 0);

  if (charts.length === 0) {
    return (
      <Empty icon="pulse" title={t("Nothing to chart yet")}>
        {t("Each snapshot and closed period adds a point.")}
      </Empty>
    );
  }
  return (
    <div class="charts">
      {charts.map(({ title, past }) => (
        <div>
          <h3 class="muted">{title}</h3>
          <LineChart
            title={title}
            ranks
            series={[""]}
            format={(rank) => `#${count(rank)}`}
            points={[...past.toReversed(), ...present]}
          />
        </div>
      ))}
    </div>
  );
}

function Submissions({ submissions }: { submissions: PastSubmission[] }) {
  const columns: Column<PastSubmission>[] = [
    { head: t("Time"), cell: ({ at }) => <When time={at} /> },
    {
      head: t("Outcome"),
      cell: ({ outcome }) => <Badge tone={outcome === "applied" ? "good" : "plain"}>{t(outcomes[outcome])}</Badge>,
    },
    {
      head: t("Score"),
      kind: "number",
      cell: (sent) =>
        Object.entries(sent.fields ?? { "": sent.score ?? "" })
          .map(([name, value]) => `${name} ${score(value)}`)
          .join(" · "),
    },
  ];
  const none = (
    <Empty icon="clock" title={t("No submissions kept")}>
      {t("A board keeps them once its history is set.")}
    </Empty>
  );
  return (
    <Card title={t("Submissions")} flush>
      <div class="capped" tabindex={0}>
        <Table rows={submissions} columns={columns} empty={none} />
      </div>
    </Card>
  );
}
