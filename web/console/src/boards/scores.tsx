import type { DefinedBoard, Entry, Scored } from "laurel-client";
import { t } from "../i18n.js";
import { useLoad } from "../load.js";
import { route } from "../router.js";
import { api } from "../session.js";
import { Action } from "../ui/actions.js";
import { Text, type FormValues } from "../ui/inputs.js";
import { Loaded } from "../ui/parts.js";
import { outcomes } from "./labels.js";

function ScoreInputs({ board, entry }: { board: DefinedBoard; entry?: Entry }) {
  return (
    <div class="fields">
      {board.fields.map(({ name }, i) => (
        <Text
          label={name === "score" ? t("Score") : name}
          name={`field-${i}`}
          initial={i === 0 ? entry?.score : entry?.fields?.[name]}
          required
        />
      ))}
    </div>
  );
}

function scoreOf(board: DefinedBoard, form: FormValues): Scored {
  return { fields: Object.fromEntries(board.fields.map(({ name }, i) => [name, form(`field-${i}`)?.trim() ?? ""])) };
}

export function SubmitScore({ board }: { board: DefinedBoard }) {
  async function submit(form: FormValues) {
    const submission = { member: form("member") ?? "", partition: form("partition"), ...scoreOf(board, form) };
    const { outcome, rank } = await api().board(board.id).submit(submission);
    return rank === undefined ? t(outcomes[outcome]) : t("{outcome}: rank {rank}", { outcome: t(outcomes[outcome]), rank });
  }
  return (
    <Action label={t("Submit a score")} icon="plus" needs="writer" run={submit}>
      <Text label={t("Member")} name="member" required />
      {board.partitions !== "none" && !board.league && (
        <Text
          label={t("Partition")}
          name="partition"
          initial={route.value.query.partition}
          required={board.partitions === "independent"}
        />
      )}
      <ScoreInputs board={board} />
    </Action>
  );
}

interface EntryProps {
  board: string;
  entry: Entry;
  period?: string;
}

/** Sets or removes one entry. */
export function EntryActions({ board, entry, period }: EntryProps) {
  const { member, partition } = entry;
  const table = () => api().board(board, { partition, period });
  async function correct(form: FormValues) {
    await table().correct(member, { ...scoreOf(await table().definition(), form), reason: form("reason") });
    return t("Score corrected");
  }
  async function remove() {
    await table().remove(member);
    return t("Entry removed");
  }
  return (
    <>
      <Action
        label={t("Correct")}
        look="small"
        title={t("Correct {member} on {board}", { member, board })}
        about={t("This replaces the entry, whatever the board's operator and guards.")}
        run={correct}
      >
        <CorrectionInputs board={board} entry={entry} />
        <Text label={t("Reason")} name="reason" hint={t("Goes into the audit log.")} />
      </Action>
      <Action
        label={t("Remove")}
        look="small danger"
        needs="writer"
        title={t("Remove {member} from {board}?", { member, board })}
        run={remove}
      />
    </>
  );
}

function CorrectionInputs({ board, entry }: EntryProps) {
  // The entry as it was when the dialog opened, so that a live change does not overwrite what is being typed.
  // eslint-disable-next-line react-hooks/exhaustive-deps
  const opened = useLoad(async (api) => ({ board: await api.board(board).definition(), entry }), [board]);
  return <Loaded of={opened}>{(props) => <ScoreInputs {...props} />}</Loaded>;
}
