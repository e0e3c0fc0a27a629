import type { Sample, Topic } from "laurel-client";
import { count } from "../format.js";
import { t } from "../i18n.js";
import { useLoad } from "../load.js";
import { may } from "../session.js";
import { LineChart } from "../ui/charts.js";
import { Badge, Card, Id, Loaded, Page, Stat, When } from "../ui/parts.js";
import { Table, type Column } from "../ui/table.js";

const perSecond = (rate: number) => count(Math.round(rate));
const millis = (ms: number) => `${ms.toFixed(ms < 10 ? 2 : 0)} ms`;

export function ServerPage() {
  const samples = useLoad((api) => api.admin.stats(), [], 1000);
  const version = useLoad((api) => api.version(), []).value;
  return (
    <Page
      title={t("Server")}
      about={`${t("The last five minutes of the node that answers.")} ${version ? `Laurel ${version}` : ""}`}
    >
      <div class="stack">
        <Loaded of={samples}>{(samples) => <Load samples={samples} />}</Loaded>
        {may("admin") && <Topics />}
      </div>
    </Page>
  );
}

function Load({ samples }: { samples: Sample[] }) {
  const last = samples.at(-1);
  const points = (...keys: Exclude<keyof Sample, "at">[]) =>
    samples.map((sample) => ({ label: new Date(sample.at).toTimeString().slice(0, 8), values: keys.map((key) => sample[key]) }));
  return (
    <>
      <div class="card stats">
        <Stat label={t("Reads per second")}>{last && perSecond(last.reads)}</Stat>
        <Stat label={t("Writes per second")}>{last && perSecond(last.writes)}</Stat>
        <Stat label={t("Median latency")}>{last && millis(last.p50_ms)}</Stat>
        <Stat label={t("99th percentile")}>{last && millis(last.p99_ms)}</Stat>
      </div>
      <Card title={t("Throughput")} about={t("Requests and commands a second. A batch is one request.")}>
        <LineChart
          title={t("Throughput")}
          series={[t("Reads"), t("Writes")]}
          format={perSecond}
          points={points("reads", "writes")}
        />
      </Card>
      <Card title={t("Latency")} about={t("Milliseconds spent in the server.")}>
        <LineChart title={t("Latency")} series={["p50", "p99"]} format={millis} points={points("p50_ms", "p99_ms")} />
      </Card>
    </>
  );
}

function Topics() {
  const topics = useLoad((api) => api.admin.topics(), [], 3000).value;
  if (!topics?.length) return null;
  const columns: Column<Topic>[] = [
    { head: t("Topic"), cell: ({ name }) => <Id>{name}</Id> },
    {
      head: t("Applied up to"),
      cell: ({ watermark, released }) => (released ? <Badge>{t("Released")}</Badge> : <When time={watermark} />),
    },
    { head: t("Waiting"), kind: "number", cell: ({ lag }) => count(lag) },
  ];
  return (
    <Card title="Kafka" flush>
      <Table rows={topics} columns={columns} empty={null} />
    </Card>
  );
}
