// Run by the Go tests, which give it the URL of a network that it can steer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Code, device, email, idToken, Reason, Waystone, WaystoneError } from "@waystone-games/sdk";
import { MonsterSchema } from "@waystone-games/sdk/content";

const url = process.argv[2];
const password = "ember and ash 1";
const script = (rpc, ...faults) => fetch(`${url}/script?rpc=${rpc}&faults=${faults}`);
const advance = (hours) => fetch(`${url}/advance?by=${hours}h`);
const seen = async (rpc) => Number(await (await fetch(`${url}/seen?rpc=${rpc}`)).text());
const list = (client) => client.character.listCharacters({});
const create = async (client, name) =>
  (await client.character.createCharacter({ packId: "emberfall", name })).character;
const revoke = (token) => new Waystone(url, { token }).signOut();

// Returns a check of how many requests an RPC has had from now on.
async function counting(rpc) {
  const before = await seen(rpc);
  return async (requests) => assert.equal((await seen(rpc)) - before, requests, `requests to ${rpc}`);
}

function player(name, options) {
  const tokens = [];
  return [new Waystone(url, { credentials: device(name), onToken: (t) => tokens.push(t), ...options }), tokens];
}

test("signs in once, and again", async () => {
  const wantSignIns = await counting("SignIn");
  const [client, tokens] = player("again");
  await client.pack.listPacks({});
  await wantSignIns(0);
  const together = () => Promise.all(Array.from({ length: 8 }, () => list(client)));
  await together();
  await wantSignIns(1);
  await revoke(tokens[0]);
  await together();
  await wantSignIns(2);

  await client.signOut();
  await assert.rejects(list(client), { reason: Reason.NOT_SIGNED_IN });
  assert.deepEqual(tokens.map(Boolean), [true, false, true, false]);
});

test("renews a saved token", async () => {
  const { token } = await new Waystone(url).account.signIn({ deviceId: "saved" });
  const wantRenewals = await counting("RenewSession");
  const client = new Waystone(`${url}/`, { token: `${token}\n` });
  const characterId = (await create(client, "Saved")).id;
  for (let i = 0; i < 8; i++) {
    await advance(8 * 24);
    await client.character.getCharacter({ characterId });
    await list(client);
  }
  await wantRenewals(5);
  await advance(31 * 24);
  await assert.rejects(list(client), { reason: Reason.NOT_SIGNED_IN });
});

test("signs in by email", async () => {
  const [phone] = player("email");
  await create(phone, "Linked");
  await phone.account.linkEmail({ email: "wren@example.com", password });

  const laptop = new Waystone(url, { credentials: email("wren@example.com", "not the password") });
  await assert.rejects(list(laptop), { reason: Reason.WRONG_CREDENTIALS });
  await assert.rejects(list(laptop), { reason: Reason.NOT_SIGNED_IN });
  await assert.rejects(laptop.signIn(idToken(() => "a.b.c")), { reason: Reason.ID_TOKEN_REFUSED });
  await laptop.signIn(email("wren@example.com", password));
  assert.equal((await list(laptop)).characters[0].name, "Linked");
});

test("leaves a deleted account deleted", async () => {
  for (const first of ["none", "drop-reply"]) {
    const wantSignIns = await counting("SignIn");
    const [client] = player("deleted");
    const updates = client.follow((await create(client, "Gone")).id);
    await updates.next();
    const ended = assert.rejects(updates.next(), WaystoneError);
    const { account } = await client.account.getAccount({});
    await script("DeleteAccount", first);
    const deletion = client.account.deleteAccount({ accountId: account.id });
    await (first === "none" ? deletion : assert.rejects(deletion, { reason: Reason.NOT_SIGNED_IN }));
    await ended;
    await assert.rejects(list(client), { reason: Reason.NOT_SIGNED_IN });
    await wantSignIns(1);
  }
});

test("retries only what is safe", async () => {
  const [client] = player("retries");
  const wantCreations = await counting("CreateCharacter");
  await script("CreateCharacter", "drop-reply", "cut", "bad-gateway");
  await create(client, "Once");
  await wantCreations(4);

  const wantChanges = await counting("ChangePassword");
  await script("ChangePassword", "rate-limit", "drop-reply");
  const start = performance.now();
  const change = client.account.changePassword({ currentPassword: password, newPassword: password });
  await assert.rejects(change, { reason: Reason.UNSPECIFIED });
  assert(performance.now() - start >= 299);
  await wantChanges(2);

  await script("ListPacks", "rate-limit");
  const hasty = new Waystone(url, { retryForMs: 150 });
  await assert.rejects(hasty.pack.listPacks({}), { reason: Reason.RATE_LIMITED, retryAfterMs: 300 });

  await script("ListCharacters", "stall", "stall");
  await assert.rejects(client.character.listCharacters({}, { timeoutMs: 50 }), { code: Code.DeadlineExceeded });
  await assert.rejects(client.character.listCharacters({}, { signal: AbortSignal.timeout(50) }), {
    code: Code.Canceled,
  });
});

test("explains errors", async () => {
  const [client] = player("errors");
  await create(client, "Twin");
  const taken = await create(client, "Twin").catch((error) => error);
  assert(taken instanceof WaystoneError);
  assert.deepEqual([taken.reason, taken.code, taken.metadata.name], [Reason.NAME_TAKEN, Code.AlreadyExists, "Twin"]);
  const invalid = await client.travel.getMap({ characterId: "twin" }).catch((error) => error);
  assert.match(invalid.violations.character_id, /UUID/);
  assert.throws(() => new Waystone("localhost:7420"), /not a URL/);
});

test("keeps the server's time", async () => {
  const [client] = player("clock");
  const first = { packId: "emberfall", name: "Punctual", requestId: "chosen" };
  const characterId = (await client.character.createCharacter(first)).character.id;
  for (const hours of [3, -1]) {
    await advance(hours);
    const { serverTime } = (await client.character.getCharacter({ characterId })).character;
    await client.character.createCharacter(first); // Its reply is stale.
    assert(Math.abs(client.now() - Number(serverTime.seconds) * 1000) < 600_000);
    assert.equal(client.msUntil(serverTime), 0);
  }
});

test("follows", async () => {
  const [client, tokens] = player("follows", { streamTimeoutMs: 500 });
  const { id: characterId, version } = await create(client, "Followed");
  await revoke(tokens[0]);
  await script("StreamEvents", "stall", "rate-limit");

  const updates = client.follow(characterId, { version: 1000n });
  const { reset, cursor } = (await updates.next()).value;
  assert.deepEqual([reset.id, cursor.version], [characterId, version]);
  await client.travel.startTravel({ characterId, routeId: "harvest-lane" });
  assert.equal((await updates.next()).value.events[0].kind.case, "travelStarted");

  await client.character.deleteCharacter({ characterId });
  const rest = async () => {
    for await (const _ of updates);
  };
  await assert.rejects(rest, { reason: Reason.CHARACTER_NOT_FOUND });
});

test("starts over when events are gone", async () => {
  const [client] = player("away");
  const { id: characterId, version } = await create(client, "Away");
  await client.travel.startTravel({ characterId, routeId: "harvest-lane" });
  for (let i = 0; i < 70; i++) {
    await advance(1);
    await client.hunt.startHunt({ characterId });
  }
  await advance(48);
  for await (const { reset } of client.follow(characterId, { version })) {
    assert(reset.version >= 70);
    break;
  }
});

test("gives up on a stalled reply, even if garbage is collected meanwhile", { timeout: 30_000 }, async (t) => {
  const collecting = setInterval(globalThis.gc, 100);
  t.after(() => clearInterval(collecting));
  await script("ListPacks", "stall");
  await new Waystone(url, { timeoutMs: 1000 }).pack.listPacks({});
});

test("has the content's types", () => assert.equal(MonsterSchema.typeName, "waystone.content.v1.Monster"));
