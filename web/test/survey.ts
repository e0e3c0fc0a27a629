// The TypeScript column of `go run ./bench survey`, which fills the server and names the features.
// It prints the median nanoseconds of each as JSON.
import { Laurel } from "laurel-client";

const [members, budgetMs] = process.argv.slice(2, 4).map(Number) as [number, number];
const api = new Laurel({ url: process.env.LAUREL_URL ?? "", key: process.env.LAUREL_KEY ?? "", retryForMs: 0 });
const arena = api.board("arena");
const random = (below: number) => Math.floor(Math.random() * below);
const id = (n: number) => `player:${String(n).padStart(12, "0")}`;
const member = () => id(random(members));
const score = () => random(1e9);
const submit = (board: string, who: string) => api.board(board).submit({ member: who, score: score() });

const calls: Record<string, () => Promise<unknown>> = {
  Submit: () => submit("arena", member()),
  "Submit, rolling": () => submit("rolling", member()),
  "Submit, guard and history": () => submit("guarded", member()),
  "Submit, guild total": () => submit("raids", id(0)),
  "Submit, league": () => submit("league", member()),
  Event: () => api.sendEvent({ type: "match", member: member(), data: { points: score() } }),
  "My rank": () => arena.member(member()),
  "Around me": () => arena.around(member(), { profile: true }),
  "Top 100": () => arena.page(),
  "Deep page": () => arena.page({ offset: Math.floor(members * 0.9) }),
  Count: () => arena.count({ min: score() }),
  Tiers: () => arena.tiers(),
  Histogram: () => arena.histogram(),
  "Among 200 friends": () => arena.friends(id(0)),
  History: () => arena.history(member()),
  "Set a profile": () => api.player(member()).setProfile({ name: "Hero" }),
  "Add a friend": () => api.player(member()).addFriend("pal"),
  "Join a segment": () => api.segment("vip").add(member()),
  "Check in": () => api.player(member()).checkIn(),
  "Recent item": () => api.player(member()).addRecent("maps", String(score())),
  "Active players": () => api.activity(),
  Rewards: () => api.player(member()).rewards().page(),
  "Player's token": () => api.player(member()).issueToken(),
  "Define a board": () => api.board(`new-${score()}`).define(),
  "Page of boards": () => api.boards().page({ limit: 100 }),
  "Review queue": () => api.admin.reviews().page(),
  "Page of the audit log": () => api.admin.audit().page({ limit: 100 }),
  "Page of jobs": () => api.admin.jobs().page({ limit: 100 }),
};

for (let i = 0; i < 200; i++) await api.version(); // opens the connection, and warms the compiler
const medians: Record<string, number> = {};
for (const name of process.argv.slice(4)) {
  const call = calls[name];
  if (!call) continue;
  const times: number[] = [];
  for (const end = performance.now() + budgetMs; times.length < 3 || performance.now() < end;) {
    const start = performance.now();
    await call();
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  medians[name] = Math.round((times[times.length >> 1] ?? 0) * 1e6);
}
console.log(JSON.stringify(medians));
