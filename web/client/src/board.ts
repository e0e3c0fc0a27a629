import { invalid, nullOn } from "./errors.js";
import { parseReply, scoreText, type GivenScore, type Json } from "./json.js";
import { List, type PageOptions } from "./paging.js";
import { sign } from "./sign.js";
import { exported, watch, type Update } from "./streams.js";
import { lacksId, type Call, type Query, type Transport } from "./transport.js";
import type { ChunkReport, FileOptions, FileReport, ImportChunk, ImportProgress } from "./types/bulk.js";
import type { DefinedBoard, Definition } from "./types/definition.js";
import type * as S from "./types/standings.js";

/** Which of a board's standings are meant. By default, the live ones. */
export interface Table {
  partition?: string;
  /** `current`, `previous` or an id. */
  period?: string;
  snapshot?: string;
  /** What `movement` is measured from: `none`, `previous`, `snapshot`, `period:ID` or `snapshot:ID`. */
  compare?: string;
}

export interface Include {
  /** Adds `profile` to the entries. */
  profile?: boolean;
}

/** Bounds on the first field, both included. */
export interface Bounds {
  min?: GivenScore;
  max?: GivenScore;
}

export interface EntriesOptions extends PageOptions, Bounds, Include {
  offset?: number;
  tier?: string;
}

/** A board, and a choice among its tables. Making one sends nothing. */
export class Board {
  constructor(
    private readonly transport: Transport,
    readonly id: string,
    private readonly table: Table = {},
    private readonly secretKey?: string,
  ) {}

  /** Returns the same board with another partition, period, snapshot or comparison. */
  at(table: Table): Board {
    return new Board(this.transport, this.id, { ...this.table, ...table }, this.secretKey);
  }

  /** Returns the same board, signing its submissions for `guard.signed`. They get an `id` and an `at` if they have none. */
  signed(secret: string): Board {
    return new Board(this.transport, this.id, this.table, secret);
  }

  /** Returns the secret that signs the board's scores. */
  async secret(): Promise<string> {
    return (await this.transport.json<{ secret: string }>(this.call(["secret"]))).secret;
  }

  /** Replaces the secret, with a random one by default. The old one works for `overlap` more. */
  async rotateSecret(options: { secret?: string; overlap?: string } = {}): Promise<string> {
    return (await this.transport.json<{ secret: string }>({ ...this.call(["secret"]), method: "PUT", body: options, once: true }))
      .secret;
  }

  definition(): Promise<DefinedBoard> {
    return this.transport.json(this.call([]));
  }

  /** Creates the board or replaces its definition. A change that drops data needs `force`. */
  define(definition: Definition = {}, options: { force?: boolean; dry_run?: boolean } = {}) {
    return this.transport.send({ ...this.call([], options), method: "PUT", body: definition }, async (reply) => ({
      created: reply.status === 201,
      definition: parseReply(await reply.text()) as DefinedBoard,
    }));
  }

  /** Deletes the board with all its data. */
  delete(): Promise<void> {
    return this.transport.nothing({ ...this.call([]), method: "DELETE", once: true });
  }

  /** Submits a score. One without an `id` gets a short-lived one, so that a retry counts once. */
  async submit(submission: S.Submission): Promise<S.Receipt> {
    const body = await this.row(submission, this.transport.retryId());
    return this.transport.json({ ...this.call(["scores"]), method: "POST", body });
  }

  /** Submits up to 10,000 scores, in order and in one commit. A refused row does not stop the others. */
  async submitBatch(submissions: readonly S.Submission[], options: { dry_run?: boolean } = {}): Promise<S.Verdict[]> {
    const stem = this.transport.retryId();
    const scores = await Promise.all(submissions.map((submission, i) => this.row(submission, stem && `${stem}-${i}`)));
    const call: Call = { ...this.call(["scores", "batch"], options), method: "POST", body: { scores } };
    return (await this.transport.json<{ results: S.Verdict[] }>(call)).results;
  }

  /** Sets a member's entry as an admin, whatever the board's operator and guards. */
  async correct(member: string, correction: S.Scored & { meta?: Json; reason?: string }): Promise<S.Receipt> {
    const body = { ...correction, ...exact(correction) };
    return this.transport.json({ ...this.write(["members", member]), method: "PUT", body, once: true });
  }

  remove(member: string): Promise<void> {
    return this.transport.nothing({ ...this.write(["members", member]), method: "DELETE", once: true });
  }

  /** Reads a page of the table, at any offset. */
  async page(options: EntriesOptions = {}): Promise<S.EntriesPage> {
    return this.transport.json(this.entriesCall(options));
  }

  /** Walks the table from the top. Each page is of its own moment; {@link export} is of one. */
  entries(options: Bounds & Include & { tier?: string } = {}): List<S.Entry> {
    return new List(this.transport, "entries", this.entriesCall(options));
  }

  /** Returns a member's entry, or null if there is none. */
  member(member: string, options: Include = {}): Promise<S.Standing | null> {
    return nullOn("not_ranked", this.transport.json<S.Standing>(this.read(["members", member], included(options))));
  }

  /** Returns 2 × radius + 1 entries around a member, or null if the member has none. */
  around(member: string, options: Include & { radius?: number } = {}): Promise<S.Entries | null> {
    return nullOn("not_ranked", this.transport.json<S.Entries>(this.read(["members", member, "around"], included(options))));
  }

  /** Ranks a member among their friends. */
  friends(member: string, options: Include & { mutual?: boolean } = {}): Promise<S.Entries<S.Entry & { friend_rank: number }>> {
    return this.transport.json(this.read(["members", member, "friends"], included(options)));
  }

  /** Returns the entries of some members in board order, leaving out those who have none. */
  lookup(members: readonly string[], options: Include = {}): Promise<S.Entries> {
    return this.transport.json({ ...this.read(["lookup"], included(options)), method: "POST", body: { members } });
  }

  async count(bounds: Bounds = {}): Promise<number> {
    return (await this.transport.json<{ count: number }>(this.read(["count"], bounded(bounds)))).count;
  }

  /** Returns the rank that a newcomer would get with these values of the board's fields. */
  async rankOf(...score: GivenScore[]): Promise<number> {
    return (await this.transport.json<{ rank: number }>(this.read(["rank"], { score: score.map(scoreText) }))).rank;
  }

  async tiers(): Promise<{ name: string; total: number }[]> {
    return (await this.transport.json<{ tiers: { name: string; total: number }[] }>(this.read(["tiers"]))).tiers;
  }

  async histogram(options: Bounds & { buckets?: number } = {}): Promise<S.Bucket[]> {
    return (await this.transport.json<{ buckets: S.Bucket[] }>(this.read(["histogram"], { ...options, ...bounded(options) })))
      .buckets;
  }

  history(member: string, options: { limit?: number } = {}): Promise<S.History> {
    return this.transport.json(this.call(["members", member, "history"], { partition: this.table.partition, ...options }));
  }

  /** Returns a member's division in a league, whether or not they have scored in this period. */
  async division(member: string): Promise<string> {
    return (await this.transport.json<{ division: string }>(this.call(["members", member, "division"]))).division;
  }

  /** Yields the top rows, and one member's entry, whenever they change. It reconnects until the loop is left. */
  watch(options: Include & { limit?: number; member?: string } = {}): AsyncGenerator<Update, void> {
    return watch(this.transport, this.read(["stream"], included(options)));
  }

  partitions(): List<S.Partition> {
    return new List(this.transport, "partitions", this.read(["partitions"], { partition: undefined }));
  }

  wipePartition(partition: string): Promise<void> {
    return this.transport.nothing({
      ...this.write(["partitions", partition], { partition: undefined }),
      method: "DELETE",
      once: true,
    });
  }

  /** Freezes, archives and pays one partition. */
  closePartition(partition: string): Promise<S.Partition> {
    return this.transport.json({
      ...this.write(["partitions", partition, "close"], { partition: undefined }),
      method: "POST",
      once: true,
    });
  }

  /** Lists the periods, newest first. */
  periods(): List<S.Period> {
    return new List(this.transport, "periods", this.call(["periods"]));
  }

  /** Returns the period that holds a time, by default the present. */
  period(at?: S.Time | Date): Promise<S.Period> {
    return this.transport.json(this.call(["period"], { at }));
  }

  /** Freezes, archives and pays a period. */
  closePeriod(period: string): Promise<S.Period> {
    const once = period === "current" || period === "previous";
    return this.transport.json({ ...this.call(["periods", period, "close"]), method: "POST", once });
  }

  /** Lists the snapshots, newest first. */
  snapshots(): List<S.Snapshot> {
    return new List(this.transport, "snapshots", this.call(["snapshots"]));
  }

  takeSnapshot(id?: string): Promise<S.Snapshot> {
    return this.transport.json({ ...this.call(["snapshots"]), method: "POST", body: { id }, once: true });
  }

  deleteSnapshot(id: string): Promise<void> {
    return this.transport.nothing({ ...this.call(["snapshots", id]), method: "DELETE", once: true });
  }

  /** Yields every entry as of one moment, of every partition unless one is chosen. */
  export(): AsyncGenerator<S.Entry, void> {
    return exported(this.transport, this.read(["export"]));
  }

  /** Returns the file that `laurel export` writes. */
  exportFile(format: "csv" | "jsonl" = "csv"): Promise<Blob> {
    return this.transport.send(this.read(["file"], { format, compare: undefined }), (reply) => reply.blob());
  }

  /** Imports CSV, TSV or JSON Lines of up to 16 MiB, as `laurel import` does: all rows or none, and each once. */
  importFile(file: Blob, { map = {}, ...options }: FileOptions = {}): Promise<FileReport> {
    const query = { ...options, map: Object.keys(map).length > 0 ? JSON.stringify(map) : undefined };
    return this.transport.json({ ...this.write(["file"], query), method: "POST", body: file, once: options.again });
  }

  importProgress(id: string): Promise<ImportProgress> {
    return this.transport.json(this.call(["imports", id]));
  }

  /** Applies the next chunk of an import. The progress commits with the rows, so none counts twice. */
  async importChunk(id: string, chunk: ImportChunk): Promise<ChunkReport> {
    const body = { ...chunk, scores: await Promise.all(chunk.scores.map((submission) => this.row(submission))) };
    return this.transport.json({ ...this.call(["imports", id]), method: "POST", body });
  }

  forgetImport(id: string): Promise<void> {
    return this.transport.nothing({ ...this.call(["imports", id]), method: "DELETE", once: true });
  }

  private call(path: string[], query: Query = {}): Call {
    return { path: ["boards", this.id, ...path], query };
  }

  private read(path: string[], query: Query = {}): Call {
    return this.call(path, { ...this.table, ...query });
  }

  /** Keeps the snapshot, for the server to refuse: a change that is meant for one must not go to the live table. */
  private write(path: string[], query: Query = {}): Call {
    return this.read(path, { ...query, compare: undefined });
  }

  private entriesCall(options: EntriesOptions): Call {
    return this.read(["entries"], { ...included(options), ...bounded(options) });
  }

  private async row(submission: S.Submission, retryId?: string) {
    const { partition, period = "current", snapshot } = this.table;
    if (period !== "current" || snapshot !== undefined) {
      throw invalid("scores cannot be sent to a named period or snapshot: a submission's at chooses its period");
    }
    const placed = { ...submission, partition: submission.partition ?? partition };
    const row = this.secretKey === undefined ? placed : await sign(this.secretKey, this.id, placed);
    return { ...row, ...exact(row), ephemeral_id: lacksId(row) ? retryId : undefined };
  }
}

function exact({ score, fields }: S.Scored) {
  return {
    score: score === undefined ? undefined : scoreText(score),
    fields: fields && Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, scoreText(value)])),
  };
}

function included({ profile, ...rest }: Include): Query {
  return { ...rest, include: profile ? "profile" : undefined };
}

function bounded({ min, max }: Bounds): Query {
  return { min: min === undefined ? undefined : scoreText(min), max: max === undefined ? undefined : scoreText(max) };
}
