import { useState } from "preact/hooks";
import { t } from "../i18n.js";
import { useLoad } from "../load.js";
import { serverUrl } from "../session.js";
import { Icon } from "../ui/icon.js";
import { Search } from "../ui/inputs.js";
import { Badge, Card, Empty, Loaded, Page, type Tone } from "../ui/parts.js";
import { endpointsOf, outline, resolve, type Body, type Description, type Endpoint, type Method } from "./openapi.js";

const tones: Record<Method, Tone> = { get: "plain", post: "good", put: "warn", delete: "bad" };

export function ReferencePage() {
  const description = useLoad(async (api) => (await api.description()) as unknown as Description, []);
  const [filter, setFilter] = useState("");
  const actions = (
    <>
      <Search label={t("Filter routes")} onChange={setFilter} />
      <a class="button" href={`${serverUrl}v1/openapi.yaml`} download>
        <Icon name="download" />
        OpenAPI
      </a>
    </>
  );
  return (
    <Page title={t("API reference")} about={t("Send your key as Authorization: Bearer KEY.")} actions={actions}>
      <Loaded of={description}>{(api) => <Routes api={api} filter={filter.toLowerCase()} />}</Loaded>
    </Page>
  );
}

function Routes({ api, filter }: { api: Description; filter: string }) {
  const endpoints = endpointsOf(api).filter(({ method, path, summary }) =>
    `${method} ${path} ${summary}`.toLowerCase().includes(filter),
  );
  if (endpoints.length === 0) return <Empty icon="search" title={t("No route matches")} />;
  const tags = new Set([...api.tags.map(({ name }) => name), ...endpoints.flatMap(({ tags }) => tags)]);
  return (
    <div class="stack reference" lang="en">
      {Array.from(tags, (tag) => {
        const tagged = endpoints.filter(({ tags }) => tags.includes(tag));
        return (
          tagged.length > 0 && (
            <Card key={tag} title={tag} flush>
              {tagged.map((endpoint) => (
                <Route key={endpoint.method + endpoint.path} api={api} endpoint={endpoint} />
              ))}
            </Card>
          )
        );
      })}
    </div>
  );
}

/** Shows what stands between backticks as code. */
function prose(text = "") {
  return text.split("`").map((part, i) => (i % 2 === 1 ? <code>{part}</code> : part));
}

function Route({ api, endpoint }: { api: Description; endpoint: Endpoint }) {
  const { method, path, summary, description, parameters, requestBody, responses } = endpoint;
  const [open, setOpen] = useState(false);
  return (
    <details class="operation" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Badge tone={tones[method]}>{method.toUpperCase()}</Badge>
        <code>{path}</code>
        <span class="muted">{prose(summary)}</span>
      </summary>
      {open && (
        <div class="stack">
          {description && <p>{prose(description)}</p>}
          <p class="muted">{t("Cost: {cost}", { cost: endpoint["x-complexity"] })}</p>
          <dl class="facts">
            {parameters
              .filter((parameter) => parameter.in !== "path")
              .map(({ name, schema, description }) => (
                <>
                  <dt>
                    <code>?{name}</code>
                  </dt>
                  <dd>
                    <code class="muted">{outline(api, schema)}</code> {prose(description ?? schema.description)}
                  </dd>
                </>
              ))}
          </dl>
          {requestBody && <Payload api={api} title={t("Request")} body={requestBody} />}
          {Object.entries(responses).map(
            ([status, body]) => status.startsWith("2") && <Payload api={api} title={status} body={body} />,
          )}
        </div>
      )}
    </details>
  );
}

function Payload({ api, title, body }: { api: Description; title: string; body: Body }) {
  const { description, content = {} } = resolve(api, body);
  const schema = Object.values(content)[0]?.schema;
  return (
    <>
      <p>
        <strong>{title}</strong> {prose(description)}
      </p>
      {schema && <pre tabindex={0}>{outline(api, schema)}</pre>}
    </>
  );
}
