import type { Entry, Field, JsonObject } from "laurel-client";
import { useLayoutEffect, useRef } from "preact/hooks";
import { count, displayName, padded, score } from "../format.js";
import { t } from "../i18n.js";
import { Id, When } from "./parts.js";

function hue(text: string): number {
  return Array.from(text).reduce((hash, letter) => (hash * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7);
}

/** A member's initial. A picture would have to come from another host. */
export function Avatar({ member, profile }: { member: string; profile?: JsonObject | null }) {
  const initial = /[\p{L}\p{N}\p{Extended_Pictographic}]/u.exec(displayName(member, profile))?.[0] ?? "·";
  return <span class="avatar hued" style={{ "--hue": hue(member) }} data-initial={initial} aria-hidden="true" />;
}

const metals: [RegExp, string][] = [
  [/gold|黄金/i, "gold"],
  [/silver|白银/i, "silver"],
  [/bronze|青铜/i, "bronze"],
];

export function Tier({ name }: { name: string }) {
  const metal = metals.find(([pattern]) => pattern.test(name))?.[1];
  return (
    <bdi class={`badge ${metal ?? "hued"}`} style={{ "--hue": 190 + (hue(name) % 150) }}>
      {name}
    </bdi>
  );
}

export function Rank({ rank }: { rank: number }) {
  return <span class={`rank ${["gold", "silver", "bronze"][rank - 1] ?? ""}`}>{count(rank)}</span>;
}

export function Movement({ places }: { places?: number | null }) {
  if (places === undefined) return null;
  if (places === null) return <span class="move new">{t("New")}</span>;
  if (places === 0) return <span class="move">–</span>;
  const n = Math.abs(places);
  return (
    <span
      class={places > 0 ? "move up" : "move down"}
      role="img"
      aria-label={places > 0 ? t("Up {n}", { n }) : t("Down {n}", { n })}
    >
      {count(n)}
    </span>
  );
}

interface StandingsProps {
  entries: Entry[];
  fields: Field[];
  /** The member whose row stands out. */
  marked?: string;
  linkOf?: (entry: Entry) => string;
  /** Adds the members' ids and when they scored. */
  detailed?: boolean;
}

export function Standings(props: StandingsProps) {
  const { entries, fields, detailed } = props;
  const moves = entries.some((entry) => entry.movement !== undefined);
  const tiers = entries.some((entry) => entry.tier !== undefined);
  return (
    <div class="scroll">
      <table class="standings">
        <thead>
          <tr>
            <th scope="col" class="place" colSpan={moves ? 2 : 1}>
              {t("Rank")}
            </th>
            <th scope="col">{t("Member")}</th>
            {tiers && (
              <th scope="col" class="tier">
                {t("Tier")}
              </th>
            )}
            {fields.map(({ name }) => (
              <th scope="col" class="number">
                {name === "score" ? t("Score") : name}
              </th>
            ))}
            {detailed && (
              <th scope="col" class="number since">
                {t("Reached")}
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {entries.map((entry, index) => (
            <Row key={entry.member} {...props} {...{ entry, index, moves, tiers }} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Slides a row from its old place, and lights it up when its score changes. */
function useMotion(index: number, scores: string) {
  const row = useRef<HTMLTableRowElement>(null);
  const before = useRef({ index, scores });
  useLayoutEffect(() => {
    const was = before.current;
    before.current = { index, scores };
    if (stillness.matches) return;
    if (was.index !== index) {
      row.current?.animate(
        { transform: [`translateY(${100 * (was.index - index)}%)`, "none"] },
        { duration: 350, easing: "ease-out" },
      );
    }
    if (was.scores !== scores) row.current?.animate({ backgroundColor: ["rgb(60 190 120 / 0.16)", "transparent"] }, 900);
  }, [index, scores]);
  return row;
}

function Row(props: StandingsProps & { entry: Entry; index: number; moves: boolean; tiers: boolean }) {
  const { entry, fields, linkOf, detailed } = props;
  // An archive has the fields of its time, which can since have been renamed or added to.
  const scores = fields.map(({ name }, i) => (i === 0 ? entry.score : entry.fields?.[name]));
  const row = useMotion(props.index, scores.join());
  const name = displayName(entry.member, entry.profile);
  const Member = linkOf ? "a" : "span";
  return (
    <tr ref={row} aria-current={entry.member === props.marked || undefined}>
      <td class="place">
        <Rank rank={entry.rank} />
      </td>
      {props.moves && (
        <td class="moved">
          <Movement places={entry.movement} />
        </td>
      )}
      <td class="who">
        <Member class="member" href={linkOf?.(entry)}>
          <Avatar member={entry.member} profile={entry.profile} />
          <bdi class="name">{name}</bdi>
          {detailed && name !== entry.member && <Id>{entry.member}</Id>}
        </Member>
      </td>
      {props.tiers && <td class="tier">{entry.tier !== undefined && <Tier name={entry.tier} />}</td>}
      {scores.map((digits, i) => (
        <td class={i === 0 ? "number score" : "number"}>
          {typeof digits === "string" ? score(padded(digits, fields[i]?.decimals)) : "–"}
        </td>
      ))}
      {detailed && (
        <td class="number since muted">
          <When time={entry.at} />
        </td>
      )}
    </tr>
  );
}
