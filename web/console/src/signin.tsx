import { t } from "./i18n.js";
import { Preferences } from "./preferences.js";
import { connect, signIn } from "./session.js";
import { useChange } from "./ui/actions.js";
import { Check, readForm, Text } from "./ui/inputs.js";
import { Card, Failure } from "./ui/parts.js";

export function Brand() {
  return (
    <div class="brand">
      <img src="icon.svg" alt="" width={30} height={30} />
      Laurel
    </div>
  );
}

export function SignIn() {
  const change = useChange();
  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const form = readForm(event.currentTarget);
    const key = form("key")?.trim() ?? "";
    change.run(async () => {
      await connect(key).whoami();
      signIn(key, form("remember") !== undefined);
      return undefined;
    });
  }
  return (
    <main class="welcome">
      <Brand />
      <Card>
        <form class="stack" onSubmit={submit}>
          <Text
            label={t("Key")}
            name="key"
            type="password"
            required
            hint={t("The first start writes the admin key to admin.key in the data directory.")}
          />
          <Check label={t("Remember it on this device")} name="remember" />
          <Failure error={change.error} />
          <button class="primary" aria-busy={change.busy}>
            {t("Sign in")}
          </button>
        </form>
      </Card>
      <Preferences />
    </main>
  );
}
