import type { DefinedBoard } from "laurel-client";
import { useState } from "preact/hooks";
import { language, t } from "../i18n.js";
import { languages, themes } from "../preferences.js";
import { serverUrl } from "../session.js";
import { Copyable } from "../ui/actions.js";
import { Check, choices, Select, Text } from "../ui/inputs.js";
import { Card, Empty } from "../ui/parts.js";
import { useTable } from "./pickers.js";

/** Counts the heading and rows of the embedded page. */
const frameHeight = (rows: number) => 90 + 44 * rows;

export function ShareTab({ board }: { board: DefinedBoard }) {
  const first = useTable(board).value?.table.partition;
  const [options, setOptions] = useState<Record<string, string>>({
    title: board.title ?? board.id,
    rows: "10",
    lang: language.value,
  });
  if (!board.public) {
    return (
      <Card>
        <Empty icon="globe" title={t("This board is not public")}>
          {t("Make it public in its settings to show it on a site or in a stream overlay.")}
        </Empty>
      </Card>
    );
  }

  const all: Record<string, string> = { partition: first ?? "", ...options };
  const bind = (name: string) => ({
    value: all[name] ?? "",
    onChange: (value: string) => setOptions({ ...options, [name]: value }),
  });
  const query = new URLSearchParams(Object.entries(all).filter(([name, value]) => value !== "" || name === "title"));
  const url = `${serverUrl}embed/${encodeURIComponent(board.id)}?${query.toString()}`;
  const height = frameHeight(Number(all.rows));
  return (
    <div class="split even">
      <Card title={t("Embed")} about={t("A live table for a site, or a browser source for a stream.")}>
        <div class="stack">
          <Text label={t("Title")} {...bind("title")} />
          <div class="fields">
            <Select label={t("Rows")} options={["3", "5", "10", "20", "50"].map((n) => [n, n])} {...bind("rows")} />
            <Select label={t("Theme")} options={choices<string>(themes)} {...bind("theme")} value={all.theme ?? "auto"} />
            <Select<string> label={t("Language")} options={languages} {...bind("lang")} />
            {board.partitions !== "none" && <Text label={t("Partition")} {...bind("partition")} />}
          </div>
          <Check
            label={t("Transparent background")}
            checked={Boolean(all.background)}
            onChange={(on) => bind("background").onChange(on ? "transparent" : "")}
          />
          <Copyable text={url} />
          <Copyable
            text={`<iframe src="${url.replaceAll("&", "&amp;")}" width="420" height="${height}" style="border: 0"></iframe>`}
          />
        </div>
      </Card>
      <div class="stage" style={{ colorScheme: all.theme === "dark" || all.theme === "light" ? all.theme : undefined }}>
        <iframe key={url} src={url} title={t("Preview")} height={height} />
      </div>
    </div>
  );
}
