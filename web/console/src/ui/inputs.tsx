import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { t, type Label } from "../i18n.js";
import { Icon, type IconName } from "./icon.js";

interface Labelled {
  label: string;
  hint?: string;
}

/** Gives a control its label and its hint. */
export function Field({
  label,
  hint,
  children,
}: Labelled & { children: (id: { id: string; "aria-describedby"?: string }) => ComponentChildren }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && (
        <small id={`${id}-hint`} class="muted">
          {hint}
        </small>
      )}
    </div>
  );
}

interface TextProps extends Labelled {
  /** The control is read from its form by `name`, or else follows `value` and `onChange`. */
  name?: string;
  initial?: string;
  value?: string;
  onChange?: (value: string) => void;
  type?: "text" | "password" | "url" | "number" | "datetime-local";
  placeholder?: string;
  required?: boolean;
  disabled?: boolean;
  suggestions?: readonly string[];
}

export function Text({ label, hint, initial, onChange, suggestions, type = "text", ...input }: TextProps) {
  return (
    <Field label={label} hint={hint}>
      {(id) => (
        <>
          <input
            {...id}
            {...input}
            type={type}
            defaultValue={initial}
            list={suggestions && `${id.id}-list`}
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            onInput={(event) => onChange?.(event.currentTarget.value)}
          />
          {suggestions && (
            <datalist id={`${id.id}-list`}>
              {suggestions.map((value) => (
                <option value={value} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

export type Choices<T extends string> = readonly (readonly [value: T, text: string])[];

export function choices<T extends string>(labels: Record<T, Label>): Choices<T> {
  return (Object.entries(labels) as [T, Label][]).map(([value, label]) => [value, t(label)]);
}

interface SelectProps<T extends string> extends Labelled {
  options: Choices<T>;
  name?: string;
  value?: T;
  onChange?: (value: T) => void;
}

export function Select<T extends string>({ label, hint, options, onChange, ...select }: SelectProps<T>) {
  // A value that the options lack is shown as it is, not as the first of them.
  const all: Choices<T> =
    select.value && !options.some(([value]) => value === select.value) ? [...options, [select.value, select.value]] : options;
  return (
    <Field label={label} hint={hint}>
      {(id) => (
        <select {...id} {...select} onChange={(event) => onChange?.(event.currentTarget.value as T)}>
          {all.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface CheckProps extends Labelled {
  name?: string;
  checked?: boolean;
  onChange?: (checked: boolean) => void;
}

export function Check({ label, hint, onChange, ...input }: CheckProps) {
  return (
    <label class="check">
      <input type="checkbox" {...input} onChange={(event) => onChange?.(event.currentTarget.checked)} />
      <span>
        {label}
        {hint && <small class="muted">{hint}</small>}
      </span>
    </label>
  );
}

interface SearchProps {
  label: string;
  icon?: IconName;
  pattern?: string;
  onSubmit?: (text: string) => void;
  onChange?: (text: string) => void;
}

export function Search({ label, icon = "search", pattern, onSubmit, onChange }: SearchProps) {
  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const text = readForm(event.currentTarget)("text");
    if (text) onSubmit?.(text);
  }
  return (
    <form class="search" role="search" onSubmit={submit}>
      <Icon name={icon} />
      <input
        name="text"
        aria-label={label}
        placeholder={label}
        pattern={pattern}
        enterkeyhint="go"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => onChange?.(event.currentTarget.value)}
      />
    </form>
  );
}

export function Segments<T extends string>(props: {
  label: string;
  options: Choices<T>;
  value: T;
  onChange: (value: T) => void;
}) {
  return (
    <div class="segments" role="group" aria-label={props.label}>
      {props.options.map(([value, text]) => (
        <button type="button" aria-pressed={value === props.value} onClick={() => props.onChange(value)}>
          {text}
        </button>
      ))}
    </div>
  );
}

/** Gives a control's text by name, or undefined if it is empty or unchecked. */
export type FormValues = (name: string) => string | undefined;

export function readForm(form: HTMLFormElement): FormValues {
  const data = new FormData(form);
  return (name) => {
    const value = data.get(name);
    return typeof value === "string" && value !== "" ? value : undefined;
  };
}

export function commaList(text?: string): string[] | undefined {
  const items = text
    ?.split(",")
    .map((item) => item.trim())
    .filter(Boolean);
  return items?.length ? items : undefined;
}
