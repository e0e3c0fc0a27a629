import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { errorText } from "../format.js";
import { t } from "../i18n.js";
import { refresh } from "../load.js";
import { may } from "../session.js";
import { Store, useStore } from "../store.js";
import { Icon, type IconName } from "./icon.js";
import { readForm, type FormValues } from "./inputs.js";
import { Failure, Notice, type Tone } from "./parts.js";

const toast = new Store<{ text: string; tone: Tone } | null>(null);

export function announce(text: string, tone: Tone = "good"): void {
  toast.set({ text, tone });
}

/** Its style fades it out, and the key starts that again for each message. */
export function Toast() {
  const shown = useStore(toast);
  return (
    <div class="toast" aria-live="polite">
      {shown && (
        <Notice key={shown} tone={shown.tone}>
          {shown.text}
        </Notice>
      )}
    </div>
  );
}

/** Makes a change, and returns what to tell the user about it. */
type Change = () => Promise<string | undefined>;

/** Runs one change at a time, and then loads the page's data again. */
export function useChange(onError?: (error: unknown) => void) {
  const [state, setState] = useState<{ busy?: boolean; error?: unknown }>({});
  async function run(change: Change) {
    setState({ busy: true });
    try {
      const news = await change();
      if (news) announce(news);
      setState({});
      refresh();
    } catch (error) {
      setState({ error });
      onError?.(error);
    }
  }
  return { ...state, run: (change: Change) => void (state.busy || run(change)), clear: () => setState({}) };
}

interface Look {
  label: string;
  icon?: IconName;
  look?: "primary" | "danger" | "small" | "small primary" | "small danger";
}

/** A button that acts at once. */
export function Button({ label, icon, look, run }: Look & { run: Change }) {
  const change = useChange((error) => announce(errorText(error), "bad"));
  return (
    <button type="button" class={look} aria-busy={change.busy} onClick={() => change.run(run)}>
      {icon && <Icon name={icon} />}
      {label}
    </button>
  );
}

interface DialogProps {
  title: string;
  onClose: () => void;
  children?: ComponentChildren;
}

export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close(); // which hands the focus back
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
    </dialog>
  );
}

interface ActionProps extends Look {
  /** The dialog's title, if the label does not say enough. */
  title?: string;
  about?: string;
  /** The label of the button that acts, if it differs. */
  confirm?: string;
  onClose?: () => void;
  /** The role that the server asks for. */
  needs?: "admin" | "writer";
  run: (form: FormValues) => ReturnType<Change>;
  children?: ComponentChildren;
}

/** A button that asks before it acts, in a dialog with its children as the form. */
export function Action(props: ActionProps) {
  const [open, setOpen] = useState(false);
  if (!may(props.needs ?? "admin")) return null;
  function close() {
    setOpen(false);
    props.onClose?.();
  }
  return (
    <>
      <button type="button" class={props.look} onClick={() => setOpen(true)}>
        {props.icon && <Icon name={props.icon} />}
        {props.label}
      </button>
      {open && <ActionDialog {...props} onClose={close} />}
    </>
  );
}

function ActionDialog({
  label,
  look,
  title = label,
  confirm = label,
  about,
  run,
  children,
  onClose,
}: ActionProps & { onClose: () => void }) {
  const change = useChange();
  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const form = readForm(event.currentTarget);
    change.run(async () => {
      const news = await run(form);
      onClose();
      return news;
    });
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        {about && <p class="muted">{about}</p>}
        {children}
        <Failure error={change.error} />
        <footer class="row">
          <button type="button" onClick={onClose}>
            {t("Cancel")}
          </button>
          <button class={look?.includes("danger") ? "primary danger" : "primary"} aria-busy={change.busy}>
            {confirm}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

/** Text to take away. The clipboard is open only to pages on HTTPS or loopback, so a click also selects it all. */
export function Copyable({ text }: { text: string }) {
  async function copy() {
    await navigator.clipboard.writeText(text);
    return t("Copied");
  }
  return (
    <div class="copyable">
      <code>{text}</code>
      {isSecureContext && <Button label={t("Copy")} icon="copy" look="small" run={copy} />}
    </div>
  );
}

export function download(name: string, file: Blob): void {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(file) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
