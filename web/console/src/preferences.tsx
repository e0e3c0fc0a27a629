import { language, setLanguage, t, type Label } from "./i18n.js";
import { Store, useStore } from "./store.js";
import { Icon } from "./ui/icon.js";
import { choices } from "./ui/inputs.js";

export const themes = { auto: "System", light: "Light", dark: "Dark" } satisfies Record<string, Label>;
export const languages = [
  ["en", "English"],
  ["zh-CN", "简体中文"],
] as const;

const theme = new Store("auto");

function setTheme(name: string) {
  document.documentElement.dataset.theme = name;
  theme.set(name);
}

setTheme(localStorage.getItem("laurel.theme") ?? "auto");
setLanguage(localStorage.getItem("laurel.language") ?? navigator.language);

export function Preferences() {
  const settings = [
    { name: "language", icon: "globe", label: t("Language"), options: languages, value: language.value, set: setLanguage },
    { name: "theme", icon: "moon", label: t("Theme"), options: choices(themes), value: useStore(theme), set: setTheme },
  ] as const;
  return (
    <div class="preferences">
      {settings.map(({ name, icon, label, options, value, set }) => (
        <div>
          <Icon name={icon} />
          <select
            aria-label={label}
            value={value}
            onChange={({ currentTarget }) => {
              localStorage.setItem(`laurel.${name}`, currentTarget.value);
              set(currentTarget.value);
            }}
          >
            {options.map(([value, text]) => (
              <option value={value}>{text}</option>
            ))}
          </select>
        </div>
      ))}
    </div>
  );
}
