import { t } from "../i18n.js";
import { Copyable, Dialog } from "../ui/actions.js";

export interface Secret {
  name: string;
  text: string;
}

export function SecretDialog({ secret, onClose }: { secret: Secret; onClose: () => void }) {
  return (
    <Dialog title={secret.name} onClose={onClose}>
      <div class="stack">
        <p class="muted">{t("Store this secret now. The console will not show it again.")}</p>
        <Copyable text={secret.text} />
        <footer class="row">
          <button class="primary" onClick={onClose}>
            {t("Done")}
          </button>
        </footer>
      </div>
    </Dialog>
  );
}
