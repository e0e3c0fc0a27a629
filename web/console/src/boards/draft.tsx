import type { Definition } from "laurel-client";
import type { ComponentChildren } from "preact";
import { t } from "../i18n.js";
import { Icon } from "../ui/icon.js";

/** Lays changes over an object. What no control names is carried along, so a save drops nothing. */
export type Edit<T> = (changes: Partial<T>) => void;

export interface DraftProps {
  draft: Definition;
  edit: Edit<Definition>;
}

type KeysOf<T, Value> = { [K in keyof T]-?: Value extends T[K] ? K : never }[keyof T];

/** Makes the props that tie controls to an object's keys. An empty control leaves its key out. */
export function binder<T>(object: T, edit: Edit<T>) {
  const bind = (key: keyof T, read: (text: string) => unknown) => ({
    value: String(object[key] ?? ""),
    onChange: (text: string) => edit({ [key]: text === "" ? undefined : read(text) } as Partial<T>),
  });
  return {
    text: (key: KeysOf<T, string>) => bind(key, String),
    whole: (key: KeysOf<T, number>) => ({ ...bind(key, Number), type: "number" as const }),
  };
}

interface RowsProps<T> {
  rows: T[];
  onChange: (rows: T[]) => void;
  add: string;
  blank: T;
  least?: number;
  children: (row: T, edit: Edit<T>) => ComponentChildren;
}

/** Edits a list, a line of controls for each item. */
export function Rows<T>({ rows, onChange, add, blank, least = 0, children }: RowsProps<T>) {
  return (
    <>
      {rows.map((row, i) => (
        <div class="line-of-fields">
          <div class="fields narrow">{children(row, (changes) => onChange(rows.with(i, { ...row, ...changes })))}</div>
          <button
            type="button"
            class="square"
            aria-label={t("Remove")}
            disabled={rows.length <= least}
            onClick={() => onChange(rows.toSpliced(i, 1))}
          >
            <Icon name="close" />
          </button>
        </div>
      ))}
      <div class="row">
        <button type="button" class="small" onClick={() => onChange([...rows, blank])}>
          <Icon name="plus" />
          {add}
        </button>
      </div>
    </>
  );
}

export function Section({ title, about, children }: { title: string; about: string; children: ComponentChildren }) {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <p class="muted">{about}</p>
      </header>
      <div class="stack">{children}</div>
    </section>
  );
}
