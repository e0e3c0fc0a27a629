import { Admin } from "./admin.js";
import { Board, type Table } from "./board.js";
import type { JsonObject } from "./json.js";
import type { List } from "./paging.js";
import { Player } from "./player.js";
import { Resource } from "./resource.js";
import { Group, Segment } from "./sets.js";
import { lacksId, Transport, type ClientOptions } from "./transport.js";
import type { Applied, DefinedBoard, Definition, Schedule } from "./types/definition.js";
import type { EventResult, EventVerdict, GameEvent } from "./types/events.js";
import type { Caller } from "./types/operations.js";
import type { Actives, Calendar, Cohort, Days, Draw, DrawTerms } from "./types/players.js";
import type { Span } from "./types/standings.js";

type Unit = { by?: "day" | "week" | "month" };

/** A client of one server or cluster. Make one and share it. */
export class Laurel extends Resource {
  readonly admin: Admin;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions = {}) {
    super(new Transport(options), []);
    this.#options = options;
    this.admin = new Admin(this.transport, []);
  }

  /** Returns a client whose calls and streams end with a signal, such as `AbortSignal.timeout(2000)`. */
  withSignal(signal: AbortSignal): Laurel {
    return new Laurel({ ...this.#options, signal });
  }

  board(id: string, table?: Table): Board {
    return new Board(this.transport, id, table);
  }

  boards(): List<DefinedBoard> {
    return this.list("boards", ["boards"]);
  }

  /** Creates or changes several boards in one commit. If any is refused, none changes. */
  defineBoards(boards: readonly Definition[], options: { force?: boolean; dry_run?: boolean } = {}): Promise<Applied> {
    return this.send("PUT", ["boards"], { query: options, body: { boards } });
  }

  player(id: string): Player {
    return new Player(this.transport, id);
  }

  group(id: string): Group {
    return new Group(this.transport, id);
  }

  segment(name: string): Segment {
    return new Segment(this.transport, name);
  }

  segments(): List<{ name: string; total: number }> {
    return this.list("segments", ["segments"]);
  }

  /** Sends an event to every board whose feed takes its type. A retry counts once. */
  sendEvent(event: GameEvent): Promise<EventResult> {
    return this.send("POST", ["events"], { body: this.#repeatable(event) });
  }

  /** Sends up to 10,000 events, in order and in one commit. A refused one does not stop the others. */
  async sendEvents(events: readonly GameEvent[]): Promise<EventVerdict[]> {
    const body = events.map((event) => this.#repeatable(event));
    return (await this.send<{ results: EventVerdict[] }>("POST", ["events"], { body })).results;
  }

  #repeatable(event: GameEvent) {
    return { ...event, ephemeral_id: lacksId(event) ? this.transport.retryId() : undefined };
  }

  /** Draws distinct winners, once: a repeat of the id gives the same ones. */
  draw(id: string, terms: DrawTerms): Promise<Draw> {
    return this.send("PUT", ["draws", id], { body: terms });
  }

  pastDraw(id: string): Promise<Draw | null> {
    return this.find(["draws", id]);
  }

  /** Counts the distinct players of some days, and with `by` those of each day, week or month. */
  activity(options: Days & Unit = {}): Promise<Actives & { series?: Actives[] }> {
    return this.get(["activity"], options);
  }

  /** Counts the players of each day, week or month who came back `after` so many. */
  async retention({ after, ...options }: Days & Unit & { after?: number[]; cohort?: "new" | "active" } = {}): Promise<Cohort[]> {
    return (await this.get<{ cohorts: Cohort[] }>(["activity", "retention"], { ...options, after: after?.join() })).cohorts;
  }

  /** Returns the time zone of check-ins and activity, and its date. */
  calendar(): Promise<Calendar> {
    return this.get(["calendar"]);
  }

  /** Returns the periods that a schedule would give from now on, to a new board or to the one that is named. */
  async previewSchedule(schedule: Schedule, options: { board?: string; limit?: number } = {}): Promise<Span[]> {
    const { every, cron, length, start, week_start, day_start, timezone } = schedule;
    const query = { every, cron, length, start, week_start, day_start, timezone, ...options };
    return (await this.get<{ periods: Span[] }>(["schedule"], query)).periods;
  }

  whoami(): Promise<Caller> {
    return this.get(["whoami"]);
  }

  async version(): Promise<string> {
    return (await this.get<{ version: string }>(["version"])).version;
  }

  /** Returns the OpenAPI description. */
  description(): Promise<JsonObject> {
    return this.get(["openapi.json"]);
  }
}
