export { LaurelError, type Code, type Refusal } from "./errors.js";
export { ExactNumber, parseJson, stringifyJson, type GivenScore, type Json, type JsonObject, type Score } from "./json.js";
export { Laurel } from "./laurel.js";
export { sign } from "./sign.js";

export type { Admin } from "./admin.js";
export type { Board, Bounds, EntriesOptions, Include, Table } from "./board.js";
export type { List, Page, PageOptions } from "./paging.js";
export type { Player } from "./player.js";
export type { Combination, Group, Segment } from "./sets.js";
export type { Update } from "./streams.js";
export type { ClientOptions } from "./transport.js";
export type * from "./types/bulk.js";
export type * from "./types/definition.js";
export type * from "./types/events.js";
export type * from "./types/operations.js";
export type * from "./types/players.js";
export type * from "./types/standings.js";
