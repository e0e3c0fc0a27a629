import { stringifyJson, type BoardStanding, type JsonObject, type Reward } from "laurel-client";
import { useState } from "preact/hooks";
import { EntryActions } from "../boards/scores.js";
import { count, displayName, moment, score } from "../format.js";
import { t } from "../i18n.js";
import { useLoad, type Loading } from "../load.js";
import { href } from "../router.js";
import { api, may } from "../session.js";
import { Action } from "../ui/actions.js";
import { JsonInput } from "../ui/json.js";
import { BoardLink } from "../ui/links.js";
import { Badge, Card, Empty, Id, Loaded, Notice, Page, When } from "../ui/parts.js";
import { Avatar, Rank, Tier } from "../ui/standings.js";
import { Paged, Table, type Column } from "../ui/table.js";
import { CheckinCalendar } from "./checkins.js";
import { PlayerHistory } from "./history.js";
import { BanPlayer, ErasePlayer, ExportPlayer, Unban } from "./moderation.js";

export function PlayerPage({ id }: { id: string }) {
  const profile = useLoad((api) => api.player(id).profile(), [id]);
  const ban = useLoad((api) => api.player(id).currentBan(), [id]).value;
  const group = useLoad((api) => api.player(id).group(), [id]).value;
  const ranks = useLoad((api) => api.player(id).ranks().all(), [id], 15_000);
  return (
    <Page
      title={displayName(id, profile.value)}
      mark={<Avatar member={id} profile={profile.value} />}
      back={{ label: t("Players"), href: href(["players"]) }}
      about={
        <div class="row tight">
          <Id>{id}</Id>
          {group && <Badge>{t("Group {group}", { group })}</Badge>}
        </div>
      }
      actions={
        may("admin") && (
          <>
            <ExportPlayer id={id} />
            {ban ? <Unban id={id} /> : <BanPlayer id={id} />}
            <ErasePlayer id={id} />
          </>
        )
      }
    >
      {ban && (
        <Notice tone="bad">
          <strong>{ban.until ? t("Banned until {time}", { time: moment(ban.until) }) : t("Banned for good")}</strong>
          {ban.reason && ` · ${ban.reason}`}
        </Notice>
      )}
      <div class="split">
        <div class="stack">
          <Card title={t("Ranks")} flush>
            <Loaded of={ranks}>{(ranks) => <Ranks ranks={ranks} />}</Loaded>
          </Card>
          {ranks.value && <PlayerHistory id={id} ranks={ranks.value} />}
          <Rewards id={id} />
        </div>
        <aside class="stack">
          <Profile id={id} profile={profile} />
          <CheckinCalendar id={id} />
        </aside>
      </div>
    </Page>
  );
}

function Ranks({ ranks }: { ranks: BoardStanding[] }) {
  const columns: Column<BoardStanding>[] = [
    {
      head: t("Board"),
      cell: ({ board, partition, member }) => <BoardLink board={board} partition={partition} member={member} />,
    },
    {
      head: t("Rank"),
      cell: ({ rank, total, tier }) => (
        <>
          <Rank rank={rank} /> <span class="muted">/ {count(total)}</span> {tier && <Tier name={tier} />}
        </>
      ),
    },
    { head: t("Score"), kind: "number", cell: (entry) => <strong>{score(entry.score)}</strong> },
    { head: t("Actions"), kind: "actions", cell: (entry) => <EntryActions board={entry.board} entry={entry} /> },
  ];
  const keyOf = ({ board, partition }: BoardStanding) => JSON.stringify([board, partition]);
  return (
    <Table rows={ranks} keyOf={keyOf} columns={columns} empty={<Empty icon="podium" title={t("Not ranked on any board")} />} />
  );
}

function Rewards({ id }: { id: string }) {
  const columns: Column<Reward>[] = [
    { head: t("Board"), cell: (reward) => <BoardLink {...reward} /> },
    { head: t("Rank"), cell: ({ rank }) => <Rank rank={rank} /> },
    { head: t("Grant"), kind: "wide", cell: ({ grant }) => <code>{stringifyJson(grant)}</code> },
    {
      head: t("Claimed"),
      cell: ({ claimed_at }) => (claimed_at ? <When time={claimed_at} /> : <Badge tone="warn">{t("Not yet")}</Badge>),
    },
  ];
  return (
    <Card title={t("Rewards")} flush>
      <Paged list={(api) => api.player(id).rewards()} limit={10}>
        {(rewards) => <Table rows={rewards} columns={columns} empty={<Empty icon="gift" title={t("No rewards yet")} />} />}
      </Paged>
    </Card>
  );
}

function Profile({ id, profile }: { id: string; profile: Loading<JsonObject | null> }) {
  return (
    <Card title={t("Profile")} actions={profile.value !== undefined && <EditProfile id={id} profile={profile.value ?? {}} />}>
      <Loaded of={profile}>
        {(profile) =>
          profile === null ? (
            <p class="muted">{t("No profile. With a name in it, boards show that in place of the id.")}</p>
          ) : (
            <dl class="facts">
              {Object.entries(profile).map(([name, value]) => (
                <>
                  <dt>{name}</dt>
                  <dd>{typeof value === "string" ? <bdi>{value}</bdi> : <code>{stringifyJson(value)}</code>}</dd>
                </>
              ))}
            </dl>
          )
        }
      </Loaded>
    </Card>
  );
}

function EditProfile({ id, profile }: { id: string; profile: JsonObject }) {
  const [draft, setDraft] = useState<JsonObject>();
  async function save() {
    await api()
      .player(id)
      .setProfile(draft ?? profile);
    return t("Saved");
  }
  return (
    <Action label={t("Edit")} look="small" needs="writer" confirm={t("Save")} run={save} onClose={() => setDraft(undefined)}>
      <JsonInput label={t("Profile")} lines={10} value={draft ?? profile} onChange={(json) => setDraft(json as JsonObject)} />
    </Action>
  );
}
