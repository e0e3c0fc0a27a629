import type { Job, Webhook, WebhookEvent } from "laurel-client";
import { useState } from "preact/hooks";
import { t, type Label } from "../i18n.js";
import { useLoad } from "../load.js";
import { api } from "../session.js";
import { Action, Button } from "../ui/actions.js";
import { Check, commaList, Text, type FormValues } from "../ui/inputs.js";
import { BoardLink } from "../ui/links.js";
import { Badge, Card, Empty, Id, Loaded, Page, When, type Tone } from "../ui/parts.js";
import { Paged, Table, type Column } from "../ui/table.js";
import { SecretDialog, type Secret } from "./secret.js";

const events: WebhookEvent[] = ["period.closed", "rewards.issued", "leader.changed", "score.anomaly"];

export function WebhooksPage() {
  return (
    <Page title={t("Webhooks and jobs")} about={t("What the server tells your backend, and the timed work that it has ahead.")}>
      <div class="stack">
        <Webhooks />
        <Jobs />
      </div>
    </Page>
  );
}

function Webhooks() {
  const webhooks = useLoad((api) => api.admin.webhooks(), []);
  const [secret, setSecret] = useState<Secret>();

  async function create(form: FormValues) {
    const id = form("id") ?? "";
    if (webhooks.value?.some((webhook) => webhook.id === id)) throw new Error(t("A webhook with this id exists already."));
    const chosen = events.filter((event) => form(event));
    const terms = { url: form("url") ?? "", events: chosen.length > 0 ? chosen : undefined, boards: commaList(form("boards")) };
    setSecret({ name: id, text: (await api().admin.putWebhook(id, terms)).secret });
    return undefined;
  }
  const add = (
    <Action label={t("New webhook")} confirm={t("Create")} icon="plus" look="small" run={create}>
      <Text label={t("Id")} name="id" required />
      <Text label="URL" name="url" type="url" required />
      <Text label={t("Boards")} name="boards" placeholder={t("All")} hint={t("Separated by commas.")} />
      <p class="muted">{t("Choose events, or none to get them all.")}</p>
      <div class="fields">
        {events.map((event) => (
          <Check label={event} name={event} />
        ))}
      </div>
    </Action>
  );
  const remove = ({ id }: Webhook) => (
    <Action
      label={t("Delete")}
      look="small danger"
      title={t("Delete {id}?", { id })}
      run={async () => {
        await api().admin.deleteWebhook(id);
        return t("Deleted");
      }}
    />
  );
  const columns: Column<Webhook>[] = [
    { head: t("Id"), cell: ({ id }) => <strong>{id}</strong> },
    { head: "URL", kind: "wide", cell: ({ url }) => <Id>{url}</Id> },
    { head: t("Events"), cell: ({ events }) => (events?.length ? events.map((event) => <div>{event}</div>) : t("All")) },
    { head: t("Boards"), cell: ({ boards }) => (boards?.length ? <Id>{boards.join(", ")}</Id> : t("All")) },
    { head: t("Actions"), kind: "actions", cell: remove },
  ];
  const none = (
    <Empty icon="bolt" title={t("No webhooks")}>
      {t("Hear of closed periods, rewards, new leaders and suspicious scores.")}
    </Empty>
  );
  return (
    <Card title={t("Webhooks")} actions={add} flush>
      <Loaded of={webhooks}>
        {(webhooks) => <Table rows={webhooks} keyOf={({ id }) => id} columns={columns} empty={none} />}
      </Loaded>
      {secret && <SecretDialog secret={secret} onClose={() => setSecret(undefined)} />}
    </Card>
  );
}

const jobStates: Record<Job["state"], [Label, Tone]> = {
  waiting: ["Waiting", "plain"],
  running: ["Running", "good"],
  failed: ["Failed", "bad"],
};

function Jobs() {
  const retry = (id: string) => async () => {
    await api().admin.retryJob(id);
    return t("The job will run again");
  };
  const columns: Column<Job>[] = [
    { head: t("Job"), cell: ({ kind }) => <Id>{kind}</Id> },
    { head: t("Board"), cell: ({ board }) => board && <BoardLink board={board} /> },
    { head: t("State"), cell: ({ state }) => <Badge tone={jobStates[state][1]}>{t(jobStates[state][0])}</Badge> },
    { head: t("Due"), cell: ({ due }) => <When time={due} /> },
    { head: t("Failures"), kind: "wide", cell: ({ failures, error = "" }) => failures > 0 && `${failures} × ${error}` },
    {
      head: t("Actions"),
      kind: "actions",
      cell: ({ id, failures }) => failures > 0 && <Button label={t("Retry")} look="small" run={retry(id)} />,
    },
  ];
  return (
    <Card title={t("Jobs")} flush>
      <Paged list={(api) => api.admin.jobs()} everyMs={3000}>
        {(jobs) => (
          <Table
            rows={jobs}
            keyOf={({ id }) => id}
            columns={columns}
            empty={<Empty icon="clock" title={t("No work is waiting")} />}
          />
        )}
      </Paged>
    </Card>
  );
}
