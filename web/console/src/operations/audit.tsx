import type { Act } from "laurel-client";
import { date } from "../format.js";
import { t } from "../i18n.js";
import { refine, route } from "../router.js";
import { useStore } from "../store.js";
import { Icon } from "../ui/icon.js";
import { Search } from "../ui/inputs.js";
import { PlayerLink } from "../ui/links.js";
import { Card, Empty, Id, Page } from "../ui/parts.js";
import { Paged, Table, type Column } from "../ui/table.js";

export function AuditPage() {
  const { actor, action, target, member } = useStore(route).query;
  const filter = { actor, action, target, member };
  const narrow = (name: keyof typeof filter, value: string) =>
    value && (
      <button class="link" title={t("Show only these")} onClick={() => refine({ [name]: value })}>
        <Id>{value}</Id>
      </button>
    );
  const columns: Column<Act>[] = [
    { head: t("Time"), cell: ({ at }) => <span class="muted">{date(at, { dateStyle: "medium", timeStyle: "medium" })}</span> },
    { head: t("Key"), cell: ({ actor }) => narrow("actor", actor) },
    { head: t("Action"), cell: ({ action }) => narrow("action", action) },
    { head: t("Target"), cell: ({ target }) => narrow("target", target) },
    { head: t("Player"), cell: ({ member }) => member && <PlayerLink id={member} /> },
    { head: t("Detail"), kind: "wide", cell: ({ detail }) => detail },
  ];
  const actions = (
    <>
      {Object.entries(filter).map(
        ([name, value]) =>
          value && (
            <button title={t("Remove")} onClick={() => refine({ [name]: undefined })}>
              {value}
              <Icon name="close" />
            </button>
          ),
      )}
      <Search label={t("Find a player by id")} onSubmit={(member) => refine({ member })} />
    </>
  );
  return (
    <Page title={t("Audit log")} about={t("Who changed what, newest first.")} actions={actions}>
      <Card flush>
        <Paged key={JSON.stringify(filter)} list={(api) => api.admin.audit(filter)}>
          {(acts) => <Table rows={acts} columns={columns} empty={<Empty icon="scroll" title={t("Nothing on this page")} />} />}
        </Paged>
      </Card>
    </Page>
  );
}
