import { LaurelError, type Laurel } from "laurel-client";
import { useEffect, useState } from "preact/hooks";
import { api, signOut } from "./session.js";
import { Store, useStore, visible } from "./store.js";

/** Has neither while the first answer is awaited, and both if a later load failed. */
export interface Loading<T> {
  value?: T;
  error?: unknown;
}

const edition = new Store(0);

/** Loads everything on the page again, after a change. */
export function refresh(): void {
  edition.set(edition.value + 1);
}

/** Loads a value whenever `inputs` change, and again `everyMs` after each answer. A value never outlives its inputs. */
export function useLoad<T>(load: (api: Laurel) => Promise<T>, inputs: unknown[], everyMs?: number): Loading<T> {
  const subject = JSON.stringify(inputs);
  const [state, setState] = useState<Loading<T> & { subject?: string }>({});
  const turn = useStore(edition);
  const repeat = useStore(visible) ? everyMs : undefined;

  useEffect(() => {
    const abort = new AbortController();
    let timer: number | undefined;
    async function run() {
      try {
        const value = await load(api().withSignal(abort.signal));
        if (!abort.signal.aborted) setState({ subject, value });
      } catch (error) {
        if (abort.signal.aborted) return;
        if (error instanceof LaurelError && error.code === "unauthenticated") signOut();
        setState((old) => ({ subject, value: old.subject === subject ? old.value : undefined, error }));
      }
      if (repeat && !abort.signal.aborted) timer = window.setTimeout(() => void run(), repeat);
    }
    void run();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
    // eslint-disable-next-line react-hooks/exhaustive-deps -- `subject` stands for what `load` closes over
  }, [subject, turn, repeat]);

  return state.subject === subject ? state : {};
}
