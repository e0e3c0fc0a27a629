import type { DefinedBoard } from "laurel-client";
import type { ComponentChildren } from "preact";
import { t, type Label } from "../i18n.js";
import { useLoad } from "../load.js";
import { href } from "../router.js";
import { Id, Loaded, Page } from "../ui/parts.js";
import { FilesTab } from "./files.js";
import { BoardForm } from "./form.js";
import { Traits } from "./labels.js";
import { PeriodsTab } from "./periods.js";
import { SubmitScore } from "./scores.js";
import { ShareTab } from "./share.js";
import { StandingsTab } from "./standings.js";

const tabs: { name: string; label: Label; View: (props: { board: DefinedBoard }) => ComponentChildren }[] = [
  { name: "standings", label: "Standings", View: StandingsTab },
  { name: "periods", label: "Periods", View: PeriodsTab },
  { name: "files", label: "Files", View: FilesTab },
  { name: "embed", label: "Embed", View: ShareTab },
  { name: "settings", label: "Settings", View: BoardForm },
];

export function BoardPage({ id, tab = "standings" }: { id: string; tab?: string }) {
  const definition = useLoad((api) => api.board(id).definition(), [id]);
  const board = definition.value;
  const View = tabs.find(({ name }) => name === tab)?.View ?? StandingsTab;
  return (
    <Page
      title={board?.title ?? id}
      back={{ label: t("Boards"), href: href(["boards"]) }}
      about={
        board && (
          <div class="row tight">
            <Id>{id}</Id>
            <Traits board={board} />
          </div>
        )
      }
      actions={board && !board.source && <SubmitScore board={board} />}
    >
      <nav class="tabs" aria-label={t("Board")}>
        {tabs.map(({ name, label }) => (
          <a href={href(["boards", id, name])} aria-current={name === tab ? "page" : undefined}>
            {t(label)}
          </a>
        ))}
      </nav>
      <Loaded of={definition}>{(board) => <View board={board} />}</Loaded>
    </Page>
  );
}

export function NewBoardPage() {
  return (
    <Page title={t("New board")} back={{ label: t("Boards"), href: href(["boards"]) }} about={t("Only the id is needed.")}>
      <BoardForm />
    </Page>
  );
}
