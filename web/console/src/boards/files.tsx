import type { DefinedBoard, FileReport } from "laurel-client";
import { useState } from "preact/hooks";
import { t } from "../i18n.js";
import { route } from "../router.js";
import { api } from "../session.js";
import { Button, download, useChange } from "../ui/actions.js";
import { Icon } from "../ui/icon.js";
import { Check, Field, readForm, Select, Text } from "../ui/inputs.js";
import { Card, Failure, Loaded, Notice } from "../ui/parts.js";
import { Pickers, useTable } from "./pickers.js";
import { timezones } from "./schedule.js";

const mostBytes = 16 << 20;

export function FilesTab({ board }: { board: DefinedBoard }) {
  return (
    <div class="split">
      {!board.source && <Import board={board} />}
      <Export board={board} />
    </div>
  );
}

function Export({ board }: { board: DefinedBoard }) {
  const chosen = useTable(board);
  const { partition, period, snapshot } = route.value.query;
  const save = (format: "csv" | "jsonl") => async () => {
    const file = await api().board(board.id, { partition, period, snapshot }).exportFile(format);
    download(`${[board.id, period, snapshot, partition].filter(Boolean).join("-")}.${format}`, file);
    return undefined;
  };
  return (
    <Card title={t("Export")} about={t("Every entry as of one moment, in rank order.")}>
      <div class="stack">
        <Loaded of={chosen}>
          {({ partitions }) => (
            <Pickers board={board} table={{ partition, period, snapshot }} partitions={partitions} everyPartition />
          )}
        </Loaded>
        <div class="row">
          <Button label="CSV" icon="download" run={save("csv")} />
          <Button label="JSON Lines" icon="download" run={save("jsonl")} />
        </div>
      </div>
    </Card>
  );
}

function Import({ board }: { board: DefinedBoard }) {
  const [report, setReport] = useState<FileReport>();
  const change = useChange();
  const targets = [
    "member",
    ...board.fields.map(({ name }) => name),
    "at",
    ...(board.partitions === "none" ? [] : ["partition"]),
  ];

  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const form = readForm(event.currentTarget);
    const file = new FormData(event.currentTarget).get("file") as File;
    setReport(undefined);
    change.run(async () => {
      if (file.size > mostBytes) throw new Error(t("This file is over 16 MiB. The command laurel import takes any size."));
      const columns = targets
        .map((target, i) => [target, form(`map-${i}`)])
        .filter((pair): pair is [string, string] => pair[1] !== undefined);
      const options = {
        map: Object.fromEntries(columns),
        skip_bad: form("skip_bad") !== undefined,
        again: form("again") !== undefined,
        encoding: form("encoding"),
        decimal_mark: form("decimal_mark"),
        date_order: form("date_order"),
        timezone: form("timezone"),
        repeated_hour: form("repeated_hour"),
      };
      setReport(
        await api()
          .board(board.id, { partition: form("partition") })
          .importFile(file, options),
      );
      return undefined;
    });
  }

  const either = (...values: string[]) => [["", t("Automatic")] as const, ...values.map((value) => [value, value] as const)];
  return (
    <Card
      title={t("Import")}
      about={t("CSV, TSV or JSON Lines. Every row is checked before any is applied, and none counts twice.")}
    >
      <form class="stack" onSubmit={submit}>
        <Field label={t("File")}>{(id) => <input {...id} type="file" name="file" required />}</Field>
        <details>
          <summary>{t("Columns with other names")}</summary>
          <div class="fields">
            {targets.map((target, i) => (
              <Text label={target} name={`map-${i}`} placeholder={target} />
            ))}
          </div>
        </details>
        <details>
          <summary>{t("How to read the file")}</summary>
          <div class="fields">
            {board.partitions !== "none" && <Text label={t("Partition of every row")} name="partition" hint="--partition" />}
            <Text
              label={t("Encoding")}
              name="encoding"
              placeholder="utf-8"
              hint="--encoding"
              suggestions={["gbk", "big5", "shift_jis", "windows-1252"]}
            />
            <Select label={t("Decimal mark")} name="decimal_mark" hint="--decimal-mark" options={either("point", "comma")} />
            <Select label={t("Date order")} name="date_order" hint="--date-order" options={either("dmy", "mdy", "ymd")} />
            <Text label={t("Time zone")} name="timezone" placeholder="UTC" hint="--timezone" suggestions={timezones} />
            <Select label={t("Repeated hour")} name="repeated_hour" hint="--repeated-hour" options={either("first", "second")} />
          </div>
        </details>
        <Check label={t("Skip bad rows")} name="skip_bad" />
        <Check label={t("Apply rows that were imported before")} name="again" />
        <Failure error={change.error} />
        {report && <Report report={report} />}
        <div class="row">
          <button class="primary" aria-busy={change.busy}>
            <Icon name="upload" />
            {t("Import")}
          </button>
        </div>
      </form>
    </Card>
  );
}

function Report({ report }: { report: FileReport }) {
  const { already_done, applied, unchanged, duplicate, dropped, held, skipped, remarks } = report;
  const summary = already_done
    ? t("These rows were imported before, so nothing changed.")
    : t("{applied} applied, {same} changed nothing, {skipped} skipped.", {
        applied,
        same: unchanged + duplicate + dropped,
        skipped,
      });
  return (
    <Notice tone={already_done || skipped > 0 ? "warn" : "good"}>
      {[summary, ...(held > 0 ? [t("{held} held for review.", { held })] : []), ...remarks].join("\n")}
    </Notice>
  );
}
