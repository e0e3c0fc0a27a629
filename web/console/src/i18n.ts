import { boards } from "./messages/boards.js";
import { common } from "./messages/common.js";
import { operations } from "./messages/operations.js";
import { Store } from "./store.js";

const chinese = { ...common, ...boards, ...operations };

/** A message's key is its English text, so one that has no translation does not compile. */
export type Message = keyof typeof chinese;
export type Language = "en" | "zh-CN";

type Slots<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Slots<Rest> : never;
type Values<Text> = [Slots<Text>] extends [never] ? [] : [Record<Slots<Text>, string | number>];

/** A message without slots. */
export type Label = { [M in Message]: [Slots<M>] extends [never] ? M : never }[Message];

export const language = new Store<Language>("en");

export function setLanguage(tag: string): void {
  language.set(tag.startsWith("zh") ? "zh-CN" : "en");
  document.documentElement.lang = language.value;
}

export function t<M extends Message>(message: M, ...[values]: Values<M>): string {
  const text: string = language.value === "en" ? message : chinese[message];
  return text.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = (values as Record<string, string | number> | undefined)?.[name] ?? "";
    return typeof value === "number" ? value.toLocaleString(language.value) : value;
  });
}
