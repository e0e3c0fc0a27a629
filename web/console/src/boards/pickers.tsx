import type { DefinedBoard, Page, Partition, Table } from "laurel-client";
import { moment } from "../format.js";
import { t } from "../i18n.js";
import { useLoad, type Loading } from "../load.js";
import { refine, route } from "../router.js";
import { useStore } from "../store.js";
import { Search, Select } from "../ui/inputs.js";
import { isTimed } from "./labels.js";

interface Chosen {
  table: Table;
  partitions: Page<Partition>;
}

/** Returns the table that the address names. Without a partition, that is the first. */
export function useTable({ id, partitions: kind }: DefinedBoard): Loading<Chosen> {
  const { period, snapshot, partition } = useStore(route).query;
  const { value: partitions, error } = useLoad(
    async (api) => (kind === "none" ? { items: [], next: null } : api.board(id, { period, snapshot }).partitions().page()),
    [id, kind, period, snapshot],
    kind === "none" ? undefined : 5000,
  );
  return {
    error,
    value: partitions && { partitions, table: { period, snapshot, partition: partition ?? partitions.items[0]?.id } },
  };
}

export function Pickers({
  board,
  table,
  partitions,
  everyPartition,
}: Chosen & { board: DefinedBoard; everyPartition?: boolean }) {
  const { id } = board;
  const timed = isTimed(board);
  const periods =
    useLoad(async (api) => (timed ? (await api.board(id).periods().page()).items : []), [id, timed], 15_000).value ?? [];
  const snapshots = useLoad(async (api) => (await api.board(id).snapshots().page()).items, [id], 15_000).value ?? [];
  const choose = (changes: Table) => refine({ ...changes, offset: undefined });
  return (
    <div class="pickers">
      {timed && (
        <Select
          label={t("Period")}
          value={table.period ?? ""}
          options={[["", t("Current")], ...periods.map(({ id }) => [id, id] as const)]}
          onChange={(period) => choose({ period, snapshot: undefined })}
        />
      )}
      {(snapshots.length > 0 || table.snapshot) && (
        <Select
          label={t("Snapshot")}
          value={table.snapshot ?? ""}
          options={[
            ["", t("None")],
            ...snapshots.map(({ id, taken_at }) => [id, /^\d{4}-/.test(id) ? id : `${id} · ${moment(taken_at)}`] as const),
          ]}
          onChange={(snapshot) => choose({ snapshot, period: undefined })}
        />
      )}
      {(partitions.items.length > 0 || table.partition) && (
        <Select
          label={t("Partition")}
          value={table.partition ?? ""}
          options={[...(everyPartition ? [["", t("All")] as const] : []), ...partitions.items.map(({ id }) => [id, id] as const)]}
          onChange={(partition) => choose({ partition })}
        />
      )}
      {partitions.next && <Search label={t("Another partition's id")} onSubmit={(partition) => choose({ partition })} />}
    </div>
  );
}
