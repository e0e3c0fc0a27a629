import { Laurel, LaurelError } from "laurel-client";
import { render } from "preact";
import { errorText } from "./format.js";
import { setLanguage, t } from "./i18n.js";
import { useTop } from "./live.js";
import "./styles/embed.css";
import { Empty } from "./ui/parts.js";
import { Standings } from "./ui/standings.js";

const options = new URLSearchParams(location.search);
const board = decodeURIComponent(location.pathname.split("/").at(-1) ?? "");
const title = options.get("title") ?? board;
const limit = Math.min(Math.max(Math.trunc(Number(options.get("rows"))) || 10, 1), 100);

// This page never has a key: it shows what anybody may see.
const api = () => new Laurel({ url: new URL("..", location.href).href });

function Embed() {
  const { value, error } = useTop(api, { board, partition: options.get("partition") ?? undefined, limit });
  if (!value) {
    const closed = error instanceof LaurelError && error.code === "unauthenticated";
    return error === undefined ? null : <Empty icon="alert" title={closed ? t("This board is not public") : errorText(error)} />;
  }
  return (
    <main>
      {title && (
        <header>
          <h1>{title}</h1>
          <span class={error ? "live off" : "live"}>{error ? t("Reconnecting") : (value.period ?? t("Live"))}</span>
        </header>
      )}
      {value.entries.length > 0 ? (
        <Standings
          entries={value.entries}
          fields={Object.keys(value.entries[0]?.fields ?? { score: "" }).map((name) => ({ name }))}
        />
      ) : (
        <Empty icon="podium" title={t("No scores yet")} />
      )}
    </main>
  );
}

setLanguage(options.get("lang") ?? navigator.language);
document.title = title || board;
document.documentElement.dataset.theme = options.get("theme") ?? "auto";
document.documentElement.classList.toggle("transparent", options.get("background") === "transparent");
render(<Embed />, document.body);
