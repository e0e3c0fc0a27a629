import { LaurelError, type DefinedBoard, type Definition } from "laurel-client";
import { useRef, useState } from "preact/hooks";
import { t } from "../i18n.js";
import { go } from "../router.js";
import { api } from "../session.js";
import { Action, useChange } from "../ui/actions.js";
import { Check, choices, commaList, Segments, Select, Text } from "../ui/inputs.js";
import { JsonInput } from "../ui/json.js";
import { Card, Failure, Notice } from "../ui/parts.js";
import { binder, Section, type DraftProps } from "./draft.js";
import { GuardSection, HistorySection, RewardsSection, ScoringSection, TiersSection } from "./rules.js";
import { ScheduleSection } from "./schedule.js";

/** The keys that only the JSON view can change. */
const advanced = ["source", "league", "feed", "keep", "hot", "redis_key"] as const;

/** Creates a board, or edits the one that is given. */
export function BoardForm({ board }: { board?: DefinedBoard }) {
  const [draft, setDraft] = useState<Definition>({ ...board, sorted_set: undefined });
  const [view, setView] = useState<"form" | "json">("form");
  const form = useRef<HTMLFormElement>(null);
  const change = useChange();

  async function save(force: boolean) {
    const target = api().board(board?.id ?? draft.id ?? "");
    if (!board && (await exists(target.id))) throw new Error(t("A board with this id exists already."));
    const { definition } = await target.define(draft, { force });
    if (board) setDraft(definition);
    else go(["boards", target.id]);
    return board ? t("Saved") : t("Board created");
  }
  function submit(event: SubmitEvent) {
    event.preventDefault();
    change.run(() => save(false));
  }

  const conflict = change.error instanceof LaurelError && change.error.code === "conflict" ? change.error : undefined;
  const props: DraftProps = { draft, edit: (changes) => setDraft((draft) => ({ ...draft, ...changes })) };
  const others = advanced.filter((key) => draft[key] !== undefined);
  return (
    <div class="stack">
      <div class="row">
        <Segments
          label={t("View")}
          value={view}
          options={[
            ["form", t("Form")],
            ["json", "JSON"],
          ]}
          onChange={(view) => form.current?.querySelector("textarea")?.reportValidity() !== false && setView(view)}
        />
        {others.length > 0 && <span class="muted">{t("Also set, and kept as it is: {keys}", { keys: others.join(", ") })}</span>}
      </div>
      {board?.sorted_set && (
        <Notice tone="warn">{t("A write on the Redis port made this board. Saving turns it into a defined one.")}</Notice>
      )}
      <form id="definition" class="card" ref={form} onSubmit={submit}>
        {view === "json" ? (
          <div class="card-body">
            <JsonInput label={t("Definition")} value={draft} lines={24} onChange={(json) => setDraft(json as Definition)} />
          </div>
        ) : (
          <>
            <Basics {...props} fixedId={board !== undefined} />
            <ScoringSection {...props} />
            <ScheduleSection {...props} existing={board?.id} />
            <HistorySection {...props} />
            <TiersSection {...props} />
            <RewardsSection {...props} />
            <GuardSection {...props} />
          </>
        )}
      </form>
      <div class="card save">
        <Failure error={change.error} />
        <div class="row">
          {conflict && (
            <Action
              label={t("Save anyway")}
              look="danger"
              about={conflict.message}
              run={() => save(true).finally(change.clear)}
            />
          )}
          <button class="primary" form="definition" aria-busy={change.busy}>
            {board ? t("Save") : t("Create board")}
          </button>
        </div>
      </div>
      {board && <Deletion id={board.id} />}
    </div>
  );
}

async function exists(id: string): Promise<boolean> {
  try {
    await api().board(id).definition();
    return true;
  } catch (error) {
    if (error instanceof LaurelError && error.code === "no_board") return false;
    throw error;
  }
}

function Basics({ draft, edit, fixedId }: DraftProps & { fixedId: boolean }) {
  const { text } = binder(draft, edit);
  return (
    <Section title={t("Basics")} about={t("Your game names the board by its id.")}>
      <div class="fields">
        <Text
          label={t("Id")}
          required
          disabled={fixedId}
          placeholder={t("Such as {example}", { example: "arena" })}
          {...text("id")}
        />
        <Text label={t("Title")} {...text("title")} />
        <Select
          label={t("Members are")}
          value={draft.subject ?? "player"}
          options={choices({ player: "Players", group: "Groups", other: "Something else" })}
          onChange={(subject) => edit({ subject })}
        />
      </div>
      <Check
        label={t("Public")}
        hint={t("Anybody can read the standings without a key, and they can be embedded.")}
        checked={draft.public ?? false}
        onChange={(open) => edit({ public: open, public_profile: open ? draft.public_profile : undefined })}
      />
      {draft.public && (
        <Text
          label={t("Public profile keys")}
          hint={t("Separated by commas. Without name among them, the public sees ids.")}
          placeholder={t("Such as {example}", { example: "name" })}
          initial={draft.public_profile?.join(", ")}
          onChange={(keys) => edit({ public_profile: commaList(keys) })}
        />
      )}
    </Section>
  );
}

function Deletion({ id }: { id: string }) {
  const action = (
    <Action
      label={t("Delete board")}
      look="danger"
      title={t("Delete {id}?", { id })}
      about={t("All its entries, periods and snapshots go with it. This cannot be undone.")}
      run={async (form) => {
        if (form("id") !== id) throw new Error(t("That is not the id."));
        await api().board(id).delete();
        go(["boards"]);
        return t("Deleted");
      }}
    >
      <Text label={t("Type the id to confirm")} name="id" required />
    </Action>
  );
  return (
    <Card
      title={t("Delete board")}
      about={t("All its entries, periods and snapshots go with it. This cannot be undone.")}
      actions={action}
      flush
    />
  );
}
