import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import {
  ExactNumber,
  Laurel,
  parseJson,
  sign,
  stringifyJson,
  type ClientOptions,
  type Submission,
  type Update,
} from "laurel-client";
import { hostileNames, Server } from "./server.js";

let server: Server;
before(async () => (server = await Server.start()));
after(() => server.stop());

function client(options: ClientOptions): Laurel {
  return new Laurel({ url: server.url, key: server.key, ...options });
}

/** A network that delivers every request, and loses the first reply. */
function losingFirstReply() {
  let lost = false;
  return client({
    retryForMs: 120_000,
    async fetch(url, init) {
      const reply = await fetch(url, init);
      if (lost) return reply;
      lost = true;
      await reply.arrayBuffer();
      throw new TypeError("fetch failed");
    },
  });
}

async function until(updates: AsyncIterator<Update, void>, wanted: (update: Update) => boolean): Promise<void> {
  for (let next = await updates.next(); next.done || !wanted(next.value); next = await updates.next()) assert.ok(!next.done);
}

test("JSON keeps every digit, and is as strict as JSON.parse", () => {
  const text = String.raw`{"a":[1,-0.5,9007199254740993,1e400,0.12345678901234567890],"12 \"3\\":"4","__proto__":{"b":true}}`;
  assert.equal(stringifyJson(parseJson(text)), text);
  assert.deepEqual(parseJson("[7, 9007199254740993]"), [7, new ExactNumber("9007199254740993")]);
  for (const bad of ["01", "1.", "-", "[1 2]", "1e", "+1", "1.2.3", "{1:2}", "--1"])
    assert.throws(() => parseJson(bad), SyntaxError, bad);
  for (const score of [NaN, 2 ** 53, -(2 ** 63)]) assert.throws(() => stringifyJson({ score }), { code: "invalid" });
  const round = "[9007199254740991,9007199254740992,1000000000000000000,1e+21]";
  assert.equal(stringifyJson(parseJson(round)), round);
});

test("scores are exact both ways", async () => {
  const board = server.api.board("exact");
  // Elsewhere in a reply, these names hold the user's own JSON.
  const { definition } = await board.define({
    fields: [
      { name: "data", max: 2n ** 63n - 1n },
      { name: "profile", decimals: 9 },
    ],
  });
  assert.equal(definition.fields[0]?.max, "9223372036854775807");
  const meta = { score: 3, account: 12345678901234567890n };
  await board.submit({ member: "a", fields: { data: "9007199254740992", profile: 0.1 } });
  await board.submit({ member: "z", fields: { data: 9007199254740993n, profile: "9007199254.740993001" }, meta });

  const { entries, total } = await board.page({ min: 9007199254740993n });
  assert.equal(total, 2);
  assert.deepEqual(
    entries.map(({ rank, member, score, fields, meta }) => ({ rank, member, score, fields, meta })),
    [
      {
        rank: 1,
        member: "z",
        score: "9007199254740993",
        fields: { data: "9007199254740993", profile: "9007199254.740993001" },
        meta: { score: 3, account: new ExactNumber("12345678901234567890") },
      },
    ],
  );
  await assert.rejects(board.submit({ member: "a", fields: { data: 2 ** 53, profile: 0 } }), /may have been rounded/);
});

test("any id addresses its own member, and lists go through every page", async () => {
  const board = server.api.board("a/b c");
  await board.define();
  const members = [...hostileNames, ...Array.from({ length: 2100 }, (_, i) => `m${i}`)];
  await board.submitBatch(members.map((member, i) => ({ member, score: -i })));
  for (const [i, member] of hostileNames.entries()) assert.equal((await board.member(member))?.rank, i + 1, member);
  assert.equal(await board.member("nobody"), null);
  for (const id of ["", "..", "\ud83d"]) await assert.rejects(board.member(id), { code: "invalid", status: 0 });

  assert.deepEqual(
    (await board.entries().all()).map(({ member }) => member),
    members,
  );
  const exported = [];
  for await (const { member } of board.export()) exported.push(member);
  assert.deepEqual(exported, members);
});

test("an export that is cut short is an error", async () => {
  await server.api.board("cut").define();
  await server.api.board("cut").submit({ member: "ann", score: 1 });
  const cutting = client({
    fetch: async (url, init) => new Response((await (await fetch(url, init)).text()).replace(/\{"end".*\n/, "")),
  });
  const rows = cutting.board("cut").export();
  assert.equal((await rows.next()).value?.member, "ann");
  await assert.rejects(rows.next(), /broke off after 1 entries/);
});

test("a write whose reply is lost counts once", async () => {
  const board = server.api.board("lossy");
  await board.define({ operator: "add", feed: [{ event: "kill", fields: { score: "100" } }] });
  assert.equal((await losingFirstReply().board("lossy").submit({ member: "ann", score: 1 })).outcome, "duplicate");
  const twice = [10, 10].map((score) => ({ member: "ann", score }));
  await losingFirstReply().board("lossy").submitBatch(twice);
  await losingFirstReply().sendEvent({ type: "kill", member: "ann" });
  const untyped = { id: null } as object;
  await losingFirstReply()
    .board("lossy")
    .submit({ member: "ann", score: 1000, ...untyped });
  await losingFirstReply().sendEvent({ type: "kill", member: "ann", ...untyped });
  assert.equal((await board.member("ann"))?.score, "1221");

  await assert.rejects(losingFirstReply().board("lossy").takeSnapshot(), { code: "network" });
  assert.equal((await board.snapshots().all()).length, 1);
});

test("a retry that wakes after its time is not made", async (t) => {
  let [calls, now] = [0, 0];
  t.mock.method(Date, "now", () => now);
  const sleeping = client({
    fetch() {
      calls++;
      setTimeout(() => (now += 3_600_000));
      return Promise.reject(new TypeError("fetch failed"));
    },
  });
  await assert.rejects(sleeping.board("any").submit({ member: "ann", score: 1 }), { code: "network" });
  assert.equal(calls, 1);
});

test("an event that every board refuses keeps its id", async () => {
  await server.api.board("picky").define({ operator: "add", feed: [{ event: "loot", fields: { score: "data.gold" } }] });
  const event = { type: "loot", member: "ann", id: "chest-1" };
  const { outcome, boards } = await server.api.sendEvent({ ...event, data: {} });
  assert.deepEqual([outcome, boards[0]?.error?.code], ["refused", "invalid"]);
  await assert.rejects(server.api.sendEvent({ ...event, data: { gold: 2 ** 60 } }), /may have been rounded/);
  assert.equal((await server.api.sendEvent({ ...event, data: { gold: 2n ** 60n } })).outcome, "applied");
});

test("a retry waits for Retry-After, or is not made", async () => {
  await server.api.board("paced").define({ guard: { rate: "1/2s" } });
  await server.api.board("slow").define({ guard: { rate: "1/h" } });
  const statuses: number[] = [];
  const counted = client({
    retryForMs: 120_000,
    async fetch(url, init) {
      const reply = await fetch(url, init);
      statuses.push(reply.status);
      return reply;
    },
  });
  // A slow machine may take the two seconds by itself.
  for (let score = 0; !statuses.includes(429); score++) await counted.board("paced").submit({ member: "ann", score });
  assert.deepEqual(statuses.slice(-3), [200, 429, 200]);

  await counted.board("slow").submit({ member: "ann", score: 1 });
  await assert.rejects(counted.board("slow").submit({ member: "ann", score: 2 }), { code: "rate_limited", status: 429 });
  assert.deepEqual(statuses.slice(-3), [200, 200, 429]);
});

test("a stream follows a board through a restart, and ends with it", async () => {
  const board = server.api.board("watched");
  await board.define();
  const updates = board.watch({ member: "bob" });
  await until(updates, (update) => update.type === "member" && update.entry === null);
  await board.submit({ member: "玩家😀", score: 9007199254740993n });
  await until(updates, (update) => update.type === "top" && update.page.entries[0]?.score === "9007199254740993");

  await server.stop();
  await until(updates, (update) => update.type === "interrupted");
  await server.resume();
  await board.submit({ member: "bob", score: 1 });
  await until(updates, (update) => update.type === "member" && update.entry?.rank === 2);

  const abort = new AbortController();
  const aborted = server.api.withSignal(abort.signal).board("watched").watch();
  await aborted.next();
  abort.abort();
  await assert.rejects(aborted.next(), { name: "AbortError" });

  await board.delete();
  await assert.rejects(
    until(updates, () => false),
    { code: "no_board" },
  );
});

test("signatures match the documented vectors, and the server takes them", async () => {
  const page = readFileSync(new URL("../../docs/fair-play.md", import.meta.url), "utf8");
  const vectors = Array.from(page.matchAll(/```vector\n(.*)\n.*\n(\w+)\n/g));
  assert.ok(vectors.length >= 2);
  for (const [, json = "", signature] of vectors) {
    const submission = parseJson(json.replace("9007199254740993", '"$&"')) as Submission;
    assert.equal((await sign("correct horse battery staple", "arena", submission)).signature, signature);
  }

  // UTF-16 and UTF-8 put these two names in different orders.
  const board = server.api.board("signed", { partition: "eu" });
  await board.define({ guard: { signed: true }, partitions: "independent", fields: [{ name: "😀" }, { name: "ｚ" }] });
  const submission = { member: "ann", fields: { "😀": 1, ｚ: 2n }, meta: { note: "a\n<b>" } };
  await assert.rejects(board.submit(submission), { code: "forbidden" });
  await assert.rejects(board.signed("not the secret").submit(submission), { code: "forbidden" });
  assert.equal((await board.signed(await board.secret()).submit(submission)).outcome, "applied");
  assert.deepEqual(await board.signed(await board.rotateSecret()).submitBatch([{ ...submission, member: "bob" }]), [
    { outcome: "applied" },
  ]);
});
