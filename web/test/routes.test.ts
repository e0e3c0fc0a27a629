import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Laurel } from "laurel-client";
import { Server } from "./server.js";

let server: Server;
let api: Laurel;
/** The requests that succeeded, as "GET /v1/boards". */
const answered = new Set<string>();

before(async () => {
  server = await Server.start();
  api = new Laurel({
    url: server.url,
    key: server.key,
    async fetch(url, init) {
      const reply = await fetch(url, init);
      if (reply.ok) answered.add(`${init.method ?? ""} ${new URL(url).pathname}`);
      return reply;
    },
  });
});
after(() => server.stop());

const members = ({ entries }: { entries: { member: string }[] }) => entries.map(({ member }) => member).join();
const scores = ["ann", "bob", "cy"].map((member, i) => ({ member, score: 30 - 10 * i }));

test("standings", async () => {
  const board = api.board("plain");
  assert.ok((await board.define({ tiers: { levels: [{ name: "Gold", from: 25 }] }, history: 5 })).created);
  await board.submitBatch(scores);
  await api.player("bob").setProfile({ name: "Bob" });

  assert.equal((await api.boards().all())[0]?.id, (await board.definition()).id);
  assert.equal(members(await board.page({ tier: "Gold" })), "ann");
  assert.equal((await board.around("bob", { radius: 0, profile: true }))?.entries[0]?.profile?.name, "Bob");
  assert.equal(members(await board.lookup(["cy", "ann"])), "ann,cy");
  assert.deepEqual([await board.count({ max: 20 }), await board.rankOf(25)], [2, 2]);
  assert.deepEqual((await board.tiers())[0], { name: "Gold", total: 1 });
  assert.equal((await board.histogram({ buckets: 5 }))[0]?.min, "10");
  assert.equal((await board.history("ann")).submissions[0]?.score, "30");
  for await (const update of board.watch()) if (update.type === "top") break;

  assert.equal((await board.correct("cy", { score: 99, reason: "lag" })).rank, 1);
  await board.remove("cy");
  assert.equal((await board.member("ann"))?.total, 2);
});

test("periods, partitions and rewards", async () => {
  const board = api.board("season", { partition: "eu" });
  await board.define({ period: { every: "manual" }, partitions: "independent", rewards: [{ ranks: 1, grant: { gems: 5 } }] });
  for (const partition of ["eu", "na", "sa"]) await board.submit({ member: "ann", score: 1, partition });
  assert.equal((await board.correct("ann", { score: 2 })).partition, "eu");
  await board.wipePartition("sa");
  assert.equal((await board.partitions().all()).length, 2);

  const { id } = await board.takeSnapshot("before");
  await assert.rejects(board.at({ snapshot: id }).remove("ann"), { code: "invalid" });
  assert.equal((await board.snapshots().all()).length, 1);
  await board.deleteSnapshot(id);

  assert.ok((await board.closePartition("na")).closed);
  assert.equal((await board.closePeriod((await board.period()).id)).state, "closed");
  assert.equal((await board.periods().all()).length, 2);
  assert.equal((await board.at({ period: "previous" }).member("ann"))?.score, "2");
  const [reward] = await api.player("ann").rewards().all();
  assert.deepEqual((await api.player("ann").claim(reward?.id ?? "")).grant, { gems: 5 });
  assert.equal((await api.previewSchedule({ every: "day" }, { limit: 3 })).length, 3);

  assert.ok(
    (await api.defineBoards([{ id: "league", period: { every: "week" }, league: { divisions: ["low", "high"] } }])).applied,
  );
  await api.board("league").submit({ member: "ann", score: 1 });
  assert.equal(await api.board("league").division("ann"), "low");
  await api.board("league").delete();
});

test("files, imports and events", async () => {
  const board = api.board("bulk");
  await board.define({ operator: "add", feed: [{ event: "win", fields: { score: "data.points" } }] });
  assert.equal((await board.importFile(new Blob(["who,score\nann,1\n"]), { map: { member: "who" } })).applied, 1);
  assert.equal((await board.importChunk("job", { offset: 0, scores })).applied, 3);
  assert.equal((await board.importProgress("job")).rows, 3);
  await board.forgetImport("job");
  const [verdict] = await api.sendEvents([{ type: "win", member: "ann", data: { points: 9007199254740993n } }]);
  assert.equal(verdict?.outcome, "applied");
  assert.match(await (await board.exportFile()).text(), /1,ann,9007199254741024,/);
  for await (const { score } of board.export()) assert.equal(typeof score, "string");
});

test("players", async () => {
  const ann = api.player("ann");
  assert.deepEqual([await ann.profile(), await api.player("bob").profile()], [null, { name: "Bob" }]);
  assert.ok((await ann.ranks().all()).some(({ board }) => board === "plain"));

  await ann.setFriends(["cy"]);
  assert.ok(await ann.addFriend("bob"));
  await ann.removeFriend("cy");
  assert.deepEqual([await ann.friends().all(), (await ann.friendship("bob"))?.mutual], [["bob"], false]);
  assert.equal((await api.board("plain").friends("ann")).entries[1]?.friend_rank, 2);

  await ann.addRecent("maps", "dust");
  assert.equal((await ann.recent("maps"))[0]?.item, "dust");
  await ann.clearRecent("maps");

  await api.admin.setTimezone("Asia/Shanghai");
  assert.equal((await api.calendar()).timezone, "Asia/Shanghai");
  const { today } = await ann.checkIn();
  assert.deepEqual((await ann.checkins(today.slice(0, 7))).days, [today]);
  assert.ok(Array.isArray(await ann.activeDays()));
  assert.equal((await api.activity({ from: today, to: today, by: "day" })).series?.length, 1);
  assert.equal((await api.retention({ from: today, to: today, after: [1, 2] })).length, 1);

  const { token } = await ann.issueToken({ ttl: "5m" });
  assert.equal((await new Laurel({ url: server.url, key: token }).whoami()).member, "ann");

  const bob = api.player("bob");
  await bob.ban({ reason: "macro", duration: "1d" });
  assert.deepEqual(await api.admin.bans().all(), [await bob.currentBan()]);
  await bob.unban();
  assert.deepEqual((await bob.export()).profile, { name: "Bob" });
  await bob.erase();
  assert.equal(await bob.profile(), null);
});

test("groups, segments and draws", async () => {
  const guild = api.group("guild");
  await guild.setProfile({ name: "Owls" });
  assert.deepEqual(await guild.profile(), { name: "Owls" });
  await guild.deleteProfile();
  await guild.setMembers(["cy"]);
  assert.deepEqual([await guild.add("ann"), await guild.has("ann"), await guild.has("dee")], [true, true, false]);
  await guild.remove("cy");
  assert.deepEqual([await guild.members().all(), await api.player("ann").group()], [["ann"], "guild"]);

  const vip = api.segment("vip");
  await vip.setMembers(["ann", "cy"]);
  assert.deepEqual([await vip.add("ann", { ttl: "1h" }), await api.segment("new").addAll(["ann", "dee"])], [false, 2]);
  assert.ok((await vip.membership("ann"))?.expires_at);
  assert.deepEqual([await vip.members({ and: ["new"] }).all(), await vip.count({ or: ["new"] })], [["ann"], 3]);
  await vip.remove("cy");
  assert.equal((await api.segments().all()).length, 2);
  assert.deepEqual(await api.draw("raffle", { count: 1, segment: "vip" }), await api.pastDraw("raffle"));
});

test("operations", async () => {
  const { admin } = api;
  const guarded = api.board("guarded");
  await guarded.define({ guard: { max_jump: "2x" } });
  await guarded.submitBatch([1, 100, 200].map((score) => ({ member: "ann", score })));
  const [first, second] = await admin.reviews({ board: "guarded" }).all();
  assert.equal(first?.previous, "1");
  assert.equal((await admin.approve(first.id)).state, "approved");
  assert.equal((await admin.discard(second?.id ?? "")).state, "discarded");
  assert.notEqual(await guarded.secret(), await guarded.rotateSecret());

  const made = await admin.createKey({ name: "game", role: "writer" });
  assert.notEqual((await admin.rotateKey("game")).key, made.key);
  assert.equal((await admin.keys())[0]?.id, made.id);
  await admin.revokeKey("game");
  assert.equal((await admin.audit({ target: "game" }).all()).length, 3);

  assert.match((await admin.putWebhook("hook", { url: `${server.url}/nowhere`, boards: ["none"] })).secret, /^whsec_/);
  assert.equal((await admin.webhooks()).length, 1);
  await admin.deleteWebhook("hook");
  assert.ok(Array.isArray(await admin.jobs().all()) && Array.isArray(await admin.stats()));
  assert.deepEqual([await admin.topics(), (await admin.check()).faults], [[], []]);
  assert.ok((await new Response(await admin.backup()).arrayBuffer()).byteLength > 0);
  assert.ok((await api.version()) && (await api.whoami()).role === "admin");
  await assert.rejects(admin.retryJob("none"), { code: "not_found", message: /job/ });
  await assert.rejects(admin.releaseTopic("none"), { code: "not_found", message: /topic/ });
});

test("those were all the routes of the API", async () => {
  const { paths } = (await api.description()) as { paths: Record<string, Record<string, unknown>> };
  const missed = Object.entries(paths).flatMap(([path, item]) =>
    Object.keys(item)
      .filter((method) => method !== "parameters" && path.startsWith("/v1/"))
      .map((method) => `${method.toUpperCase()} ${path}`)
      .filter(
        (route) => !Array.from(answered).some((request) => new RegExp(`^${route.replace(/\{\w+\}/g, "[^/]+")}$`).test(request)),
      ),
  );
  // The first is also served as JSON. The others need a failed job and a Kafka topic, so only their refusals are tested.
  assert.deepEqual(missed.sort(), ["GET /v1/openapi.yaml", "POST /v1/jobs/{job}/retry", "POST /v1/topics/{topic}/release"]);
});
