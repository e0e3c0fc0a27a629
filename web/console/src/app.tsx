import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { BoardPage, NewBoardPage } from "./boards/board.js";
import { BoardsPage } from "./boards/list.js";
import { language, t, type Label } from "./i18n.js";
import { useLoad } from "./load.js";
import { ActivityPage } from "./operations/activity.js";
import { AuditPage } from "./operations/audit.js";
import { KeysPage, roles } from "./operations/keys.js";
import { ReferencePage } from "./operations/reference.js";
import { ReviewsPage } from "./operations/reviews.js";
import { ServerPage } from "./operations/server.js";
import { WebhooksPage } from "./operations/webhooks.js";
import { PlayerPage } from "./players/player.js";
import { PlayersPage } from "./players/search.js";
import { Preferences } from "./preferences.js";
import { href, route } from "./router.js";
import { caller, key, may, signOut } from "./session.js";
import { Brand, SignIn } from "./signin.js";
import { useStore } from "./store.js";
import { Toast } from "./ui/actions.js";
import { Icon, type IconName } from "./ui/icon.js";
import { Badge, Card, Empty, Loaded } from "./ui/parts.js";

interface Area {
  name: string;
  label: Label;
  icon: IconName;
  View: () => ComponentChildren;
  admin?: boolean;
}

const game: Area[] = [
  { name: "boards", label: "Boards", icon: "podium", View: BoardsPage },
  { name: "players", label: "Players", icon: "person", View: PlayersPage },
  { name: "reviews", label: "Review queue", icon: "shield", View: ReviewsPage, admin: true },
  { name: "activity", label: "Activity", icon: "bars", View: ActivityPage },
];

const operations: Area[] = [
  { name: "server", label: "Server", icon: "pulse", View: ServerPage },
  { name: "keys", label: "Keys", icon: "key", View: KeysPage, admin: true },
  { name: "webhooks", label: "Webhooks and jobs", icon: "bolt", View: WebhooksPage, admin: true },
  { name: "audit", label: "Audit log", icon: "scroll", View: AuditPage, admin: true },
  { name: "api", label: "API reference", icon: "code", View: ReferencePage },
];

export function App() {
  useStore(language);
  const signedIn = useStore(key);
  return signedIn === null ? <SignIn /> : <Shell key={signedIn} />;
}

function Shell() {
  const { path } = useStore(route);
  const [area = "boards"] = path;
  const main = useRef<HTMLElement>(null);
  // Asked again now and then, so that a revoked key leaves no data on the screen.
  const identity = useLoad(
    async (api) => {
      caller.set(await api.whoami());
      return true;
    },
    [],
    15_000,
  );

  const page = JSON.stringify(path.slice(0, 2));
  useLayoutEffect(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [page]);

  return (
    <div class="shell">
      <button class="skip" onClick={() => main.current?.focus()}>
        {t("Skip to the content")}
      </button>
      <Sidebar current={area === "new" ? "boards" : area} />
      <main ref={main} tabindex={-1}>
        <Loaded of={identity}>{() => <Content key={page} path={path} />}</Loaded>
      </main>
      <Toast />
    </div>
  );
}

function Content({ path: [area = "boards", id, tab] }: { path: string[] }) {
  if (area === "new") return <NewBoardPage />;
  if (area === "boards" && id !== undefined) return <BoardPage id={id} tab={tab} />;
  if (area === "players" && id !== undefined) return <PlayerPage id={id} />;
  const View = [...game, ...operations].find(({ name }) => name === area)?.View;
  if (View) return <View />;
  return (
    <Card>
      <Empty icon="search" title={t("There is no such page")} />
    </Card>
  );
}

function Sidebar({ current }: { current: string }) {
  const [open, setOpen] = useState(false);
  const who = useStore(caller);
  const place = useStore(route);
  useEffect(() => setOpen(false), [place]);

  const links = (areas: Area[]) =>
    areas
      .filter(({ admin }) => !admin || may("admin"))
      .map(({ name, label, icon }) => (
        <a key={name} href={href([name])} aria-current={name === current ? "page" : undefined}>
          <Icon name={icon} />
          {t(label)}
          {name === "reviews" && <Waiting />}
        </a>
      ));
  return (
    <div class="sidebar">
      <header>
        <a href={href(["boards"])}>
          <Brand />
        </a>
        <button class="square" aria-label={t("Menu")} aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name={open ? "close" : "menu"} />
        </button>
      </header>
      <div class={open ? "menu open" : "menu"}>
        <nav aria-label={t("Menu")}>
          {links(game)}
          <h2>{t("Operations")}</h2>
          {links(operations)}
        </nav>
        <Preferences />
        <div class="account">
          <div>
            <strong class="name">{who?.name ?? who?.member}</strong>
            <small class="muted">{who && t(roles[who.role])}</small>
          </div>
          <button class="square" aria-label={t("Sign out")} title={t("Sign out")} onClick={signOut}>
            <Icon name="leave" />
          </button>
        </div>
      </div>
    </div>
  );
}

function Waiting() {
  const page = useLoad((api) => api.admin.reviews().page({ limit: 20 }), [], 5000).value;
  return page?.items.length ? <Badge tone="warn">{`${page.items.length}${page.next ? "+" : ""}`}</Badge> : null;
}
