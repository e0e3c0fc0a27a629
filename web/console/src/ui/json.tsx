import { parseJson, stringifyJson, type Json } from "laurel-client";
import { useState } from "preact/hooks";
import { t } from "../i18n.js";
import { Field } from "./inputs.js";

interface JsonProps {
  label: string;
  value: unknown;
  onChange: (value: Json) => void;
  /** Spreads an object over this many lines. */
  lines?: number;
}

/** Edits JSON without rounding its numbers. Text that is not JSON keeps its form from being sent. */
export function JsonInput({ label, value, onChange, lines }: JsonProps) {
  const shown = stringifyJson(value, lines ? "  " : "");
  // What is typed stays as it is typed, for as long as it stands for the value.
  const [typed, setTyped] = useState<{ text: string; shown: string }>();

  function edit({ currentTarget: control }: { currentTarget: HTMLInputElement | HTMLTextAreaElement }) {
    try {
      const parsed = parseJson(control.value);
      if (lines && (typeof parsed !== "object" || parsed?.constructor !== Object)) throw new SyntaxError();
      control.setCustomValidity("");
      setTyped({ text: control.value, shown: stringifyJson(parsed, lines ? "  " : "") });
      onChange(parsed);
    } catch {
      control.setCustomValidity(lines ? t("This is not a JSON object.") : t("This is not JSON."));
      setTyped({ text: control.value, shown });
    }
  }
  const control = { class: "code", value: typed?.shown === shown ? typed.text : shown, spellcheck: false, onInput: edit };
  return (
    <Field label={label}>
      {(id) => (lines ? <textarea {...id} {...control} rows={lines} /> : <input {...id} {...control} />)}
    </Field>
  );
}
