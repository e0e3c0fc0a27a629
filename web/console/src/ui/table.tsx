import type { Laurel, List } from "laurel-client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../i18n.js";
import { useLoad } from "../load.js";
import { Icon } from "./icon.js";
import { Loaded } from "./parts.js";

export interface Column<T> {
  head: string;
  cell: (row: T) => ComponentChildren;
  kind?: "number" | "actions" | "wide";
}

interface TableProps<T> {
  rows: T[];
  columns: Column<T>[];
  /** Ties a row's open dialog to the row, when a refresh moves it. */
  keyOf?: (row: T) => string;
  empty: ComponentChildren;
  /** Keeps the columns on a phone, for short figures that are compared across rows. */
  matrix?: boolean;
}

/** On a phone, each row becomes a block of labelled lines. */
export function Table<T>({ rows, columns, keyOf, empty, matrix }: TableProps<T>) {
  if (rows.length === 0) return <>{empty}</>;
  return (
    <div class="scroll">
      <table class={matrix ? "matrix" : "records"}>
        <thead>
          <tr>
            {columns.map(({ head, kind }) => (
              <th class={kind} scope="col">
                <span class={kind === "actions" ? "unseen" : undefined}>{head}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            <tr key={keyOf?.(row) ?? i}>
              {columns.map(({ head, cell, kind }) => (
                <td class={kind} data-label={head}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagerProps {
  onBack?: () => void;
  onNext?: () => void;
  children?: ComponentChildren;
}

export function Pager({ onBack, onNext, children }: PagerProps) {
  return (
    <footer class="pager">
      <div class="row muted">{children}</div>
      <button class="square" aria-label={t("Previous page")} disabled={!onBack} onClick={onBack}>
        <Icon name="left" />
      </button>
      <button class="square" aria-label={t("Next page")} disabled={!onNext} onClick={onNext}>
        <Icon name="right" />
      </button>
    </footer>
  );
}

interface PagedProps<T> {
  /** Give the component a `key` that changes when the list does. */
  list: (api: Laurel) => List<T>;
  limit?: number;
  everyMs?: number;
  children: (items: T[]) => ComponentChildren;
}

/** Shows a list a page at a time. */
export function Paged<T>({ list, limit = 25, everyMs, children }: PagedProps<T>) {
  const [trail, setTrail] = useState<string[]>([]);
  const cursor = trail.at(-1);
  // eslint-disable-next-line react-hooks/exhaustive-deps -- the key stands for `list`
  const page = useLoad((api) => list(api).page({ limit, cursor }), [limit, cursor], everyMs);
  return (
    <Loaded of={page}>
      {({ items, next }) => (
        <>
          {children(items)}
          {(cursor ?? next) && (
            <Pager
              onBack={cursor ? () => setTrail(trail.slice(0, -1)) : undefined}
              onNext={next ? () => setTrail([...trail, next]) : undefined}
            />
          )}
        </>
      )}
    </Loaded>
  );
}
