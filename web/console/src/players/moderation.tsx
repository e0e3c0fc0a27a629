import { stringifyJson } from "laurel-client";
import { t } from "../i18n.js";
import { go } from "../router.js";
import { api } from "../session.js";
import { Action, Button, download } from "../ui/actions.js";
import { choices, Select, Text } from "../ui/inputs.js";

export function BanPlayer({ id }: { id: string }) {
  return (
    <Action
      label={t("Ban")}
      icon="ban"
      look="danger"
      title={t("Ban {id}?", { id })}
      about={t("The player leaves the live boards, and their scores are refused.")}
      run={async (form) => {
        await api()
          .player(id)
          .ban({ reason: form("reason"), duration: form("duration") });
        return t("Player banned");
      }}
    >
      <Text label={t("Reason")} name="reason" />
      <Select
        label={t("Length")}
        name="duration"
        options={choices({ "": "For good", "1d": "1 day", "7d": "7 days", "30d": "30 days" })}
      />
    </Action>
  );
}

export function Unban({ id, look }: { id: string; look?: "small" }) {
  async function lift() {
    await api().player(id).unban();
    return t("Ban lifted");
  }
  return <Action label={t("Lift ban")} look={look} title={t("Lift the ban on {id}?", { id })} run={lift} />;
}

export function ExportPlayer({ id }: { id: string }) {
  async function save() {
    download(`${id}.json`, new Blob([stringifyJson(await api().player(id).export(), "  ")], { type: "application/json" }));
    return undefined;
  }
  return <Button label={t("Export")} icon="download" run={save} />;
}

export function ErasePlayer({ id }: { id: string }) {
  return (
    <Action
      label={t("Erase")}
      look="danger"
      title={t("Erase {id}?", { id })}
      about={t("Their profile, entries, history and rewards go from every board and archive. This cannot be undone.")}
      run={async (form) => {
        if (form("id") !== id) throw new Error(t("That is not the id."));
        await api().player(id).erase();
        go(["players"]);
        return t("Player erased");
      }}
    >
      <Text label={t("Type the id to confirm")} name="id" required />
    </Action>
  );
}
