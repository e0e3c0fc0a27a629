import { href, type Route } from "../router.js";
import { Id } from "./parts.js";

export function PlayerLink({ id, query }: { id: string; query?: Route["query"] }) {
  return (
    <a href={href(["players", id], query)}>
      <Id>{id}</Id>
    </a>
  );
}

/** Leads to a board's table, and says under it which one that is. */
export function BoardLink({
  board,
  period,
  partition,
  member,
}: {
  board: string;
  period?: string;
  partition?: string;
  member?: string;
}) {
  const table = [period, partition].filter(Boolean).join(" · ");
  return (
    <>
      <a href={href(["boards", board], { period, partition, member })}>
        <Id>{board}</Id>
      </a>
      {table && <small class="muted">{table}</small>}
    </>
  );
}
