import type { DefinedBoard, Partition, Period, Snapshot } from "laurel-client";
import { count, moment } from "../format.js";
import { t } from "../i18n.js";
import { href } from "../router.js";
import { api } from "../session.js";
import { Action } from "../ui/actions.js";
import { Text } from "../ui/inputs.js";
import { Badge, Card, Empty, Id } from "../ui/parts.js";
import { Paged, Table, type Column } from "../ui/table.js";
import { isTimed, PeriodState } from "./labels.js";

export function PeriodsTab({ board }: { board: DefinedBoard }) {
  return (
    <div class="stack">
      <Periods board={board} />
      <Snapshots id={board.id} />
      {board.partitions !== "none" && <Partitions id={board.id} />}
    </div>
  );
}

function Link({ board, kind, id }: { board: string; kind: "period" | "snapshot" | "partition"; id: string }) {
  return (
    <a href={href(["boards", board], { [kind]: id })}>
      <Id>{id}</Id>
    </a>
  );
}

function Periods({ board }: { board: DefinedBoard }) {
  const close = (period: Period) => (
    <Action
      label={t("Close period")}
      look="small"
      title={t("Close {id}?", { id: period.id })}
      about={t("Its standings become final and its rewards are paid. This cannot be undone.")}
      run={async () => {
        const { state } = await api().board(board.id).closePeriod(period.id);
        return state === "review" ? t("It will settle once its held scores are reviewed") : t("Period closed");
      }}
    />
  );
  const review = (
    <a class="button small" href={href(["reviews"], { board: board.id })}>
      {t("Review")}
    </a>
  );
  const columns: Column<Period>[] = [
    { head: t("Period"), cell: ({ id }) => <Link board={board.id} kind="period" id={id} /> },
    { head: t("State"), cell: ({ state }) => <PeriodState state={state} /> },
    { head: t("Starts"), cell: ({ start }) => (start ? moment(start) : "–") },
    { head: t("Ends"), cell: ({ end }) => (end ? moment(end) : "–") },
    { head: t("Entries"), kind: "number", cell: ({ total }) => (total === undefined ? "–" : count(total)) },
    {
      head: t("Actions"),
      kind: "actions",
      cell: (period) =>
        period.state === "review" ? review : (period.state === "open" || period.state === "ended") && close(period),
    },
  ];
  const never = (
    <Empty icon="clock" title={t("This board never resets")}>
      {t("Daily, weekly and seasonal boards start afresh and archive each period.")}
    </Empty>
  );
  return (
    <Card title={t("Periods")} flush>
      {isTimed(board) ? (
        <Paged list={(api) => api.board(board.id).periods()} limit={10} everyMs={3000}>
          {(periods) => <Table rows={periods} keyOf={({ id }) => id} columns={columns} empty={never} />}
        </Paged>
      ) : (
        never
      )}
    </Card>
  );
}

function Snapshots({ id: board }: { id: string }) {
  const take = (
    <Action
      label={t("Take a snapshot")}
      icon="camera"
      look="small"
      run={async (form) => {
        await api().board(board).takeSnapshot(form("id"));
        return t("Snapshot taken");
      }}
    >
      <Text label={t("Id")} name="id" hint={t("The next free number by default.")} />
    </Action>
  );
  const remove = ({ id }: Snapshot) => (
    <Action
      label={t("Delete")}
      look="small danger"
      title={t("Delete {id}?", { id })}
      run={async () => {
        await api().board(board).deleteSnapshot(id);
        return t("Deleted");
      }}
    />
  );
  const columns: Column<Snapshot>[] = [
    { head: t("Snapshot"), cell: ({ id }) => <Link board={board} kind="snapshot" id={id} /> },
    { head: t("Taken"), cell: ({ taken_at }) => moment(taken_at) },
    { head: t("Entries"), kind: "number", cell: ({ total }) => count(total) },
    { head: t("Actions"), kind: "actions", cell: remove },
  ];
  const none = (
    <Empty icon="camera" title={t("No snapshots")}>
      {t("A snapshot freezes a copy of the table. Movement arrows are measured from the newest.")}
    </Empty>
  );
  return (
    <Card title={t("Snapshots")} actions={take} flush>
      <Paged list={(api) => api.board(board).snapshots()} limit={10}>
        {(snapshots) => <Table rows={snapshots} keyOf={({ id }) => id} columns={columns} empty={none} />}
      </Paged>
    </Card>
  );
}

function Partitions({ id: board }: { id: string }) {
  const close = ({ id }: Partition) => (
    <Action
      label={t("Close partition")}
      look="small"
      title={t("Close {id}?", { id })}
      about={t("Its standings become final and its rewards are paid. This cannot be undone.")}
      run={async () => {
        await api().board(board).closePartition(id);
        return t("Partition closed");
      }}
    />
  );
  const columns: Column<Partition>[] = [
    { head: t("Partition"), cell: ({ id }) => <Link board={board} kind="partition" id={id} /> },
    {
      head: t("State"),
      cell: ({ closed }) => <Badge tone={closed ? "plain" : "good"}>{closed ? t("Closed") : t("Open")}</Badge>,
    },
    { head: t("Entries"), kind: "number", cell: ({ total }) => count(total) },
    { head: t("Actions"), kind: "actions", cell: (partition) => !partition.closed && close(partition) },
  ];
  return (
    <Card title={t("Partitions")} flush>
      <Paged list={(api) => api.board(board).partitions()} limit={10}>
        {(partitions) => (
          <Table
            rows={partitions}
            keyOf={({ id }) => id}
            columns={columns}
            empty={<Empty icon="podium" title={t("No scores yet")} />}
          />
        )}
      </Paged>
    </Card>
  );
}
