import type { DefinedBoard } from "laurel-client";
import { useState } from "preact/hooks";
import { displayName, score } from "../format.js";
import { t } from "../i18n.js";
import { useLoad } from "../load.js";
import { href } from "../router.js";
import { may } from "../session.js";
import { Icon } from "../ui/icon.js";
import { Search } from "../ui/inputs.js";
import { Card, Empty, Id, Loaded, Page } from "../ui/parts.js";
import { Rank } from "../ui/standings.js";
import { Paged } from "../ui/table.js";
import { Traits } from "./labels.js";

/** Each tile asks for its board's leaders, so only this many are shown at first. */
const tilesAtOnce = 12;

export function BoardsPage() {
  const [filter, setFilter] = useState("");
  const actions = (
    <>
      <Search label={t("Filter boards")} onChange={setFilter} />
      {may("admin") && (
        <a class="button primary" href={href(["new"])}>
          <Icon name="plus" />
          {t("New board")}
        </a>
      )}
    </>
  );
  return (
    <Page title={t("Boards")} about={t("Every leaderboard on this server, with who leads it now.")} actions={actions}>
      <Paged list={(api) => api.boards()} limit={1000}>
        {(boards) => <Tiles boards={boards} filter={filter.toLowerCase()} />}
      </Paged>
    </Page>
  );
}

function Tiles({ boards, filter }: { boards: DefinedBoard[]; filter: string }) {
  const [shown, setShown] = useState(tilesAtOnce);
  const matching = boards.filter(({ id, title = "" }) => `${id} ${title}`.toLowerCase().includes(filter));
  if (matching.length === 0) {
    return (
      <Card>
        {boards.length > 0 ? (
          <Empty icon="search" title={t("No board matches")} />
        ) : (
          <Empty icon="podium" title={t("No boards yet")}>
            {t("A board needs only an id. Create one, and send it a score.")}
          </Empty>
        )}
      </Card>
    );
  }
  return (
    <>
      <div class="tiles">
        {matching.slice(0, shown).map((board) => (
          <Tile key={board.id} board={board} />
        ))}
      </div>
      {matching.length > shown && (
        <button class="more" onClick={() => setShown(shown + tilesAtOnce)}>
          {t("Show more")}
        </button>
      )}
    </>
  );
}

function Tile({ board }: { board: DefinedBoard }) {
  const { id, partitions } = board;
  const top = useLoad(
    async (api) => {
      const partition = partitions === "none" ? undefined : (await api.board(id).partitions().page({ limit: 1 })).items[0]?.id;
      if (partitions !== "none" && partition === undefined) return { total: 0, entries: [], partition };
      return { ...(await api.board(id, { partition, compare: "none" }).page({ limit: 3, profile: true })), partition };
    },
    [id, partitions],
    3000,
  );
  return (
    <a class="card tile" href={href(["boards", id])}>
      <h2>
        <bdi>{board.title ?? id}</bdi>
      </h2>
      <div class="row tight">
        <Traits board={board} />
      </div>
      <div class="leaders">
        <Loaded of={top}>
          {({ entries }) =>
            entries.length === 0 ? (
              <p class="muted">{t("No scores yet")}</p>
            ) : (
              entries.map((entry) => (
                <div>
                  <Rank rank={entry.rank} />
                  <bdi class="name">{displayName(entry.member, entry.profile)}</bdi>
                  <span class="number">{score(entry.score)}</span>
                </div>
              ))
            )
          }
        </Loaded>
      </div>
      <footer class="muted">
        <Id>{top.value?.partition === undefined ? id : `${id} · ${top.value.partition}`}</Id>
        {top.value && <span>{t("{n} ranked", { n: top.value.total })}</span>}
      </footer>
    </a>
  );
}
