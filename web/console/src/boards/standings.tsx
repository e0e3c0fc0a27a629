import type { Board, DefinedBoard, Entries, Table } from "laurel-client";
import { count, errorText, moment, relative, score } from "../format.js";
import { t } from "../i18n.js";
import { useTop } from "../live.js";
import { useLoad, type Loading } from "../load.js";
import { href, refine, route } from "../router.js";
import { api } from "../session.js";
import { useStore } from "../store.js";
import { announce } from "../ui/actions.js";
import { Icon } from "../ui/icon.js";
import { Search } from "../ui/inputs.js";
import { Card, Empty, Loaded, Stat } from "../ui/parts.js";
import { Standings } from "../ui/standings.js";
import { Pager } from "../ui/table.js";
import { Distribution, entryAt, Tiers } from "./distribution.js";
import { isTimed, ofPlayers, PeriodState } from "./labels.js";
import { Pickers, useTable } from "./pickers.js";
import { EntryActions } from "./scores.js";

/** The console never holds more of a table than this. */
const pageRows = 25;

export interface TableProps {
  board: DefinedBoard;
  table: Table;
}

export function StandingsTab({ board }: { board: DefinedBoard }) {
  const chosen = useTable(board);
  return (
    <Loaded of={chosen}>
      {({ table, partitions }) => (
        <>
          <Pickers board={board} table={table} partitions={partitions} />
          {board.partitions !== "none" && table.partition === undefined ? (
            <Card>
              <NoScores />
            </Card>
          ) : (
            <div class="split">
              <Rows board={board} table={table} />
              <aside class="stack">
                <Summary board={board} table={table} />
                <Distribution board={board} table={table} />
                {board.tiers && <Tiers board={board} table={table} />}
              </aside>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

function NoScores() {
  return (
    <Empty icon="podium" title={t("No scores yet")}>
      {t("Scores appear here as they arrive.")}
    </Empty>
  );
}

/** Returns the offset of a rank's first row. Dense ranks say nothing about the rows above, so those are searched for. */
async function offsetOf(rank: number, board: Board, dense: boolean): Promise<number> {
  const last = Math.max((await board.count()) - 1, 0);
  let [low, high] = [Math.min(rank - 1, last), last];
  while (dense && low < high) {
    const middle = Math.floor((low + high) / 2);
    const [entry] = (await board.page({ offset: middle, limit: 1 })).entries;
    if (entry && entry.rank < rank) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The part of the table that the address asks for. */
interface View extends TableProps {
  offset: number;
  member?: string;
  tier?: string;
}

function Rows({ board, table }: TableProps) {
  const { member, tier, offset: offsetText } = useStore(route).query;
  const view = { board, table, member, tier, offset: Math.max(Math.trunc(Number(offsetText)) || 0, 0) };
  const streamed = !table.period && !table.snapshot && view.offset === 0 && !member && !tier;

  function jump(rank: string) {
    offsetOf(Number(rank.replaceAll(",", "")), api().board(board.id, table), board.ranking === "dense").then(
      (offset) => refine({ offset: String(offset), member: undefined, tier: undefined }),
      (error: unknown) => announce(errorText(error), "bad"),
    );
  }
  return (
    <Card flush>
      <div class="finder">
        <Search label={t("Member id")} onSubmit={(member) => refine({ member, offset: undefined, tier: undefined })} />
        <Search label={t("Go to rank")} icon="hash" pattern="[1-9][0-9,]*" onSubmit={jump} />
      </div>
      {streamed ? <StreamedRows {...view} /> : <PolledRows {...view} />}
    </Card>
  );
}

function StreamedRows(view: View) {
  const top = useTop(api, { board: view.board.id, partition: view.table.partition, limit: pageRows });
  return <RowsPage view={view} page={top} />;
}

function PolledRows(view: View) {
  const { table, member, tier, offset } = view;
  const { id } = view.board;
  const page = useLoad(
    (api) =>
      member
        ? api.board(id, table).around(member, { radius: 7, profile: true })
        : api.board(id, table).page({ offset, tier, limit: pageRows, profile: true }),
    [id, table, member, tier, offset],
    table.snapshot ? undefined : 1000,
  );
  return <RowsPage view={view} page={page} />;
}

function RowsPage({ view, page }: { view: View; page: Loading<(Entries & { next?: string | null }) | null> }) {
  const { board, table, member, tier } = view;
  const { entries = [], total = 0, next } = page.value ?? {};
  const marked = entries.find((entry) => entry.member === member);
  // Around a member, the rows above are known only where every rank has one row.
  const offset = !member ? view.offset : board.ranking === "ordinal" && entries[0] ? entries[0].rank - 1 : undefined;
  const turn = (to: number) => () => refine({ offset: to > 0 ? String(to) : undefined, member: undefined });
  const more = offset !== undefined && (tier ? Boolean(next) : offset + entries.length < total);

  return (
    <>
      <Loaded of={page}>
        {(value) =>
          value === null ? (
            <Empty icon="search" title={t("{member} has no entry here", { member: member ?? "" })}>
              {t("Ids must match exactly, capitals and spaces included.")}
            </Empty>
          ) : entries.length === 0 ? (
            <NoScores />
          ) : (
            <Standings
              entries={entries}
              fields={board.fields}
              marked={member}
              linkOf={(entry) =>
                ofPlayers(board)
                  ? href(["players", entry.member], { board: board.id, partition: table.partition })
                  : href(["boards", board.id], { ...table, member: entry.member })
              }
              detailed
            />
          )
        }
      </Loaded>
      <Pager onBack={offset ? turn(offset - pageRows) : undefined} onNext={more ? turn(offset + entries.length) : undefined}>
        {!table.snapshot && !table.period && (
          <span class={page.error ? "live off" : "live"}>{page.error ? t("Reconnecting") : t("Live")}</span>
        )}
        {offset !== undefined && entries.length > 0 && (
          <span>
            {count(offset + 1)}–{count(offset + entries.length)}
            {!tier && ` / ${count(total)}`}
          </span>
        )}
        {(offset !== 0 || member !== undefined || tier !== undefined) && (
          <button class="small" onClick={() => refine({ offset: undefined, member: undefined, tier: undefined })}>
            <Icon name="top" />
            {t("Top")}
          </button>
        )}
        {marked && !table.snapshot && !board.source && <EntryActions board={board.id} entry={marked} period={table.period} />}
      </Pager>
    </>
  );
}

function Summary({ board, table }: TableProps) {
  const { id } = board;
  const running = isTimed(board) && !table.period && !table.snapshot;
  const middle = useLoad((api) => entryAt(api.board(id, table), 0.5), [id, table], 2000).value;
  const period = useLoad(async (api) => (running ? api.board(id).period() : null), [id, running], 5000).value;
  return (
    <div class="card stats paired">
      <Stat label={t("Entries")}>{middle && count(middle.total)}</Stat>
      <Stat label={t("Median score")}>{middle?.entry && score(middle.entry.score)}</Stat>
      {period && (
        <>
          <Stat label={t("Period")}>
            {period.id} {period.state !== "open" && <PeriodState state={period.state} />}
          </Stat>
          <Stat label={t("Ends")} note={period.end ? moment(period.end) : undefined}>
            {period.end && relative(period.end)}
          </Stat>
        </>
      )}
    </div>
  );
}
