import type { Refusal } from "../errors.js";
import type { Submission } from "./standings.js";

/** What a file leaves open. Each is the flag of `laurel import` with the same name. */
export interface FileOptions {
  /** The column of each target that has none of its own name. */
  map?: Record<string, string>;
  skip_bad?: boolean;
  again?: boolean;
  encoding?: string;
  decimal_mark?: string;
  date_order?: string;
  timezone?: string;
  repeated_hour?: string;
}

interface Counts {
  applied: number;
  unchanged: number;
  duplicate: number;
  dropped: number;
  held: number;
}

export interface FileReport extends Counts {
  /** Nothing was applied, since the same rows had been imported before. */
  already_done: boolean;
  /** The rows that an interrupted import had applied. */
  earlier: number;
  skipped: number;
  /** How the file was read, and why the first rows were skipped. */
  remarks: string[];
}

export interface ImportProgress {
  /** The rows consumed, and so the next chunk's offset. */
  rows: number;
  done: boolean;
}

export interface ImportChunk {
  offset: number;
  scores: Submission[];
  skip_bad?: boolean;
  done?: boolean;
}

export interface ChunkReport extends ImportProgress, Counts {
  refused: (Refusal & { index: number })[];
}
