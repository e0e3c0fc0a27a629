import type { Ban } from "laurel-client";
import { moment } from "../format.js";
import { t } from "../i18n.js";
import { go } from "../router.js";
import { may } from "../session.js";
import { Search } from "../ui/inputs.js";
import { PlayerLink } from "../ui/links.js";
import { Card, Empty, Page, When } from "../ui/parts.js";
import { Paged, Table, type Column } from "../ui/table.js";
import { Unban } from "./moderation.js";

export function PlayersPage() {
  const columns: Column<Ban>[] = [
    {
      head: t("Player"),
      cell: ({ member }) => (member === null ? <span class="muted">{t("Player erased")}</span> : <PlayerLink id={member} />),
    },
    { head: t("Reason"), kind: "wide", cell: ({ reason }) => reason },
    { head: t("Since"), cell: ({ since }) => <When time={since} /> },
    { head: t("Until"), cell: ({ until }) => (until ? moment(until) : t("For good")) },
    { head: t("Actions"), kind: "actions", cell: ({ member }) => member !== null && <Unban id={member} look="small" /> },
  ];
  return (
    <Page title={t("Players")} about={t("Look a player up, or pick one from any board.")}>
      <div class="stack">
        <Card>
          <Search label={t("Find a player by id")} onSubmit={(id) => go(["players", id])} />
        </Card>
        {may("admin") && (
          <Card title={t("Bans")} flush>
            <Paged list={(api) => api.admin.bans()}>
              {(bans) => (
                <Table
                  rows={bans}
                  keyOf={({ member, since }) => member ?? since}
                  columns={columns}
                  empty={<Empty icon="ban" title={t("Nobody is banned")} />}
                />
              )}
            </Paged>
          </Card>
        )}
      </div>
    </Page>
  );
}
