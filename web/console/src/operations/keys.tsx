import type { Caller, Key, KeyTerms, NewKey } from "laurel-client";
import { useState } from "preact/hooks";
import { count, moment } from "../format.js";
import { t, type Label } from "../i18n.js";
import { useLoad } from "../load.js";
import { api } from "../session.js";
import { Action } from "../ui/actions.js";
import { choices, commaList, Select, Text, type FormValues } from "../ui/inputs.js";
import { Badge, Card, Empty, Id, Loaded, Page, When } from "../ui/parts.js";
import { Table, type Column } from "../ui/table.js";
import { SecretDialog } from "./secret.js";

const keyRoles = { reader: "Reader", writer: "Writer", admin: "Admin" } satisfies Record<KeyTerms["role"], Label>;
export const roles = { ...keyRoles, player: "Player" } satisfies Record<Caller["role"], Label>;

type Made = (key: NewKey) => void;

export function KeysPage() {
  const keys = useLoad((api) => api.admin.keys(), []);
  const [made, setMade] = useState<NewKey>();
  const columns: Column<Key>[] = [
    { head: t("Name"), cell: ({ name }) => <strong>{name}</strong> },
    { head: t("Role"), cell: ({ role }) => <Badge tone={role === "admin" ? "warn" : "plain"}>{t(roles[role])}</Badge> },
    { head: t("Boards"), cell: ({ boards }) => (boards ? <Id>{boards.join(", ")}</Id> : t("All")) },
    { head: t("Rate limit"), cell: ({ rate }) => (rate ? `${count(rate)}/s` : t("None")) },
    { head: t("Created"), cell: ({ created_at }) => <When time={created_at} /> },
    { head: t("Expires"), cell: ({ expires_at }) => (expires_at ? moment(expires_at) : t("Never")) },
    { head: t("Actions"), kind: "actions", cell: (key) => <KeyActions of={key} onMade={setMade} /> },
  ];
  const none = (
    <Empty icon="key" title={t("No keys yet")}>
      {t("Give each game server and each person a key of their own.")}
    </Empty>
  );
  return (
    <Page
      title={t("Keys")}
      about={t("Readers read, writers also send scores, and admins do everything.")}
      actions={<CreateKey onMade={setMade} />}
    >
      <Card flush>
        <Loaded of={keys}>{(keys) => <Table rows={keys} keyOf={({ id }) => id} columns={columns} empty={none} />}</Loaded>
      </Card>
      {made && <SecretDialog secret={{ name: made.name, text: made.key }} onClose={() => setMade(undefined)} />}
    </Page>
  );
}

function CreateKey({ onMade }: { onMade: Made }) {
  async function create(form: FormValues) {
    const [expiry, rate] = [form("expires"), form("rate")];
    const key = await api().admin.createKey({
      name: form("name") ?? "",
      role: form("role") as KeyTerms["role"],
      boards: commaList(form("boards")),
      expires_at: expiry && new Date(expiry).toISOString(),
      rate: rate === undefined ? undefined : Number(rate),
    });
    onMade(key);
    return undefined;
  }
  return (
    <Action label={t("New key")} confirm={t("Create")} icon="plus" look="primary" run={create}>
      <div class="fields">
        <Text label={t("Name")} name="name" required />
        <Select label={t("Role")} name="role" options={choices(keyRoles)} />
      </div>
      <Text label={t("Boards")} name="boards" placeholder={t("All")} hint={t("Separated by commas. A * stands for any text.")} />
      <Text label={t("Expires")} name="expires" type="datetime-local" />
      <Text label={t("Requests per second")} name="rate" type="number" placeholder={t("No limit")} />
    </Action>
  );
}

function KeyActions({ of: { id, name }, onMade }: { of: Key; onMade: Made }) {
  async function rotate(form: FormValues) {
    onMade(await api().admin.rotateKey(id, { overlap: form("overlap") }));
    return undefined;
  }
  async function revoke() {
    await api().admin.revokeKey(id);
    return t("Key revoked");
  }
  return (
    <>
      <Action label={t("Rotate")} look="small" title={t("Give {name} a new secret?", { name })} run={rotate}>
        <Select
          label={t("The old one works for")}
          name="overlap"
          options={choices({ "1h": "1 hour", "1d": "1 day", "7d": "7 days", "": "No longer" })}
        />
      </Action>
      <Action
        label={t("Revoke")}
        look="small danger"
        title={t("Revoke {name}?", { name })}
        about={t("It stops working at once, and so do the tokens that it issued.")}
        run={revoke}
      />
    </>
  );
}
