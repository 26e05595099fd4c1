import { device, Waystone } from "@waystone-games/sdk";

const keyOf = (event) => `${event.version}.${event.index}`;

// Plays some fights while it follows their events, and returns what it believes happened, as JSON.
export async function play(url, fights) {
  const account = { rounds: 0, streamed: [] };
  const client = new Waystone(url, {
    credentials: device("lossy"),
    onToken: (token) => Object.assign(account, { token }),
    timeoutMs: 1000,
    streamTimeoutMs: 500,
    retryForMs: 300_000,
  });
  const characterId = (await client.character.createCharacter({ packId: "emberfall", name: "Wren" })).character.id;

  const stop = new AbortController();
  const heard = [];
  let wake = () => {};
  const following = (async () => {
    for await (const { events } of client.follow(characterId, {}, { signal: stop.signal })) {
      heard.push(...events);
      wake();
    }
  })();
  const until = async (seen) => {
    while (!heard.some(seen)) await Promise.race([following, new Promise((resolve) => (wake = resolve))]);
  };

  await client.travel.startTravel({ characterId, routeId: "harvest-lane" });
  await until((event) => event.kind.case === "arrived");
  let reply;
  const hunt = { characterId };
  for (let i = 0; i < fights; i++) {
    const [easiest] = (await client.hunt.startHunt(hunt)).hunt.offers.sort((a, b) => a.danger - b.danger);
    reply = await client.combat.startFight({ characterId, offerId: easiest.id });
    for (; reply.character.realm.fight; account.rounds++) {
      const { round } = reply.character.realm.fight;
      reply = await client.combat.playRound({ characterId, round, action: { case: "attack", value: {} } });
    }
  }
  await until((event) => keyOf(event) === keyOf(reply.events.at(-1)));
  stop.abort();
  await following;
  return JSON.stringify({ ...account, characterId, streamed: heard.map(keyOf) });
}
