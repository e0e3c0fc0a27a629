import type { Review } from "laurel-client";
import { score } from "../format.js";
import { t } from "../i18n.js";
import { route } from "../router.js";
import { api } from "../session.js";
import { useStore } from "../store.js";
import { Action } from "../ui/actions.js";
import { BoardLink, PlayerLink } from "../ui/links.js";
import { Badge, Card, Empty, Page, When } from "../ui/parts.js";
import { Paged, Table, type Column } from "../ui/table.js";

function sent(review: Review): string {
  return Object.values(review.fields ?? [review.score])
    .map(score)
    .join(" · ");
}

export function ReviewsPage() {
  const { board } = useStore(route).query;
  const columns: Column<Review>[] = [
    { head: t("Member"), cell: ({ member, board, partition }) => <PlayerLink id={member} query={{ board, partition }} /> },
    { head: t("Board"), cell: (review) => <BoardLink {...review} /> },
    {
      head: t("Score"),
      kind: "number",
      cell: (review) => (
        <>
          <strong>{sent(review)}</strong>
          {review.previous !== null && <small class="muted">{t("was {score}", { score: score(review.previous) })}</small>}
        </>
      ),
    },
    {
      head: t("State"),
      cell: ({ state }) => (state === "held" ? <Badge tone="warn">{t("Held")}</Badge> : <Badge>{t("Flagged")}</Badge>),
    },
    { head: t("Reason"), kind: "wide", cell: ({ reason }) => <span class="muted">{reason}</span> },
    { head: t("Time"), cell: ({ at }) => <When time={at} /> },
    { head: t("Actions"), kind: "actions", cell: (review) => <Verdicts review={review} /> },
  ];
  const none = (
    <Empty icon="shield" title={t("Nothing to review")}>
      {t("Scores that jump further than a board's guard allows appear here.")}
    </Empty>
  );
  return (
    <Page title={t("Review queue")} about={t("A held score stays off its board, and a period pays out only once none is left.")}>
      <Card title={board} flush>
        <Paged key={board} list={(api) => api.admin.reviews({ board })} everyMs={3000}>
          {(reviews) => <Table rows={reviews} keyOf={({ id }) => id} columns={columns} empty={none} />}
        </Paged>
      </Card>
    </Page>
  );
}

// Each asks first, since a new score can move another row under the pointer.
function Verdicts({ review }: { review: Review }) {
  const held = review.state === "held";
  const title = t("{score} by {member}", { score: sent(review), member: review.member });
  async function approve() {
    await api().admin.approve(review.id);
    return t("Approved");
  }
  async function discard() {
    await api().admin.discard(review.id);
    return t("Discarded");
  }
  return (
    <>
      <Action
        label={t("Approve")}
        look="small"
        title={title}
        run={approve}
        about={held ? t("It will count, with its original time.") : t("It stays on the board.")}
      />
      <Action
        label={t("Discard")}
        look="small danger"
        title={title}
        run={discard}
        about={held ? t("It will never count.") : t("The entry goes back to what it was.")}
      />
    </>
  );
}
