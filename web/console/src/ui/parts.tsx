import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { errorText, moment, relative } from "../format.js";
import { t } from "../i18n.js";
import type { Loading } from "../load.js";
import { Icon, type IconName } from "./icon.js";

interface Parent {
  children?: ComponentChildren;
}

interface PageProps extends Parent {
  title: string;
  about?: ComponentChildren;
  /** Stands before the title. */
  mark?: ComponentChildren;
  back?: { label: string; href: string };
  actions?: ComponentChildren;
}

export function Page({ title, about, mark, back, actions, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Laurel`;
  }, [title]);
  return (
    <>
      {back && (
        <a class="back" href={back.href}>
          <Icon name="left" />
          {back.label}
        </a>
      )}
      <header class="page-head">
        {mark}
        <div class="page-title">
          <h1>
            <bdi>{title}</bdi>
          </h1>
          {about && <div class="about">{about}</div>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </>
  );
}

interface CardProps extends Parent {
  title?: string;
  about?: string;
  actions?: ComponentChildren;
  /** Lets a table reach the card's edges. */
  flush?: boolean;
}

export function Card({ title, about, actions, flush, children }: CardProps) {
  return (
    <section class="card" aria-label={title}>
      {title && (
        <header>
          <div>
            <h2>{title}</h2>
            {about && <p class="muted">{about}</p>}
          </div>
          {actions && <div class="row">{actions}</div>}
        </header>
      )}
      {flush ? children : <div class="card-body">{children}</div>}
    </section>
  );
}

export function Stat({ label, note, children }: Parent & { label: string; note?: string }) {
  return (
    <div class="stat">
      <span class="muted">{label}</span>
      <strong>{children ?? "–"}</strong>
      {note && <small class="muted">{note}</small>}
    </div>
  );
}

export type Tone = "plain" | "good" | "warn" | "bad";

export function Badge({ tone = "plain", children }: Parent & { tone?: Tone }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Empty({ icon, title, children }: Parent & { icon: IconName; title: string }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children && <p class="muted">{children}</p>}
    </div>
  );
}

export function Notice({ tone, children }: Parent & { tone: Tone }) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={tone === "good" ? "check" : "alert"} />
      <div>{children}</div>
    </div>
  );
}

export function Failure({ error }: { error: unknown }) {
  return error === undefined ? null : <Notice tone="bad">{errorText(error)}</Notice>;
}

/** Shows a value once it has come, and says so if it could not be had or renewed. */
export function Loaded<T>({ of, children }: { of: Loading<T>; children: (value: T) => ComponentChildren }) {
  if (of.value === undefined && of.error === undefined)
    return <div class="loading" role="progressbar" aria-label={t("Loading")} />;
  return (
    <>
      <Failure error={of.error} />
      {of.value !== undefined && children(of.value)}
    </>
  );
}

export function When({ time }: { time?: string | null }) {
  if (!time) return <span class="muted">–</span>;
  return (
    <time dateTime={time} title={moment(time)}>
      {relative(time)}
    </time>
  );
}

/** An id as it is, spaces and all, kept from turning the text around it. */
export function Id({ children }: { children: string }) {
  return <bdi class="id">{children}</bdi>;
}
