import type { Entries, Laurel } from "laurel-client";
import { useEffect, useState } from "preact/hooks";
import { useStore, visible } from "./store.js";

export interface Watched {
  board: string;
  partition?: string;
  limit: number;
}

export interface Live {
  value?: Entries;
  /** Why the stream is down. */
  error?: unknown;
}

const refusedRetryMs = 15_000;

/** Follows a board's top rows while the page is visible. */
export function useTop(api: () => Laurel, { board, partition, limit }: Watched): Live {
  const subject = JSON.stringify([board, partition, limit]);
  const [state, setState] = useState<Live & { subject?: string }>({});
  const [attempt, setAttempt] = useState(0);
  const shown = useStore(visible);

  useEffect(() => {
    if (!shown) return;
    const abort = new AbortController();
    const fail = (error: unknown) =>
      setState((old) => ({ subject, value: old.subject === subject ? old.value : undefined, error }));
    let timer: number | undefined;
    async function follow() {
      for await (const update of api().withSignal(abort.signal).board(board, { partition }).watch({ limit, profile: true })) {
        if (update.type === "top") setState({ subject, value: update.page });
        if (update.type === "interrupted") fail(update.error);
      }
    }
    follow().catch((error: unknown) => {
      if (abort.signal.aborted) return;
      setState({ subject, error });
      // Nobody reloads an overlay, and the board may yet be made or opened.
      timer = window.setTimeout(() => setAttempt(attempt + 1), refusedRetryMs);
    });
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [api, board, partition, limit, subject, shown, attempt]);

  return state.subject === subject ? state : {};
}
