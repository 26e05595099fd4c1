// Plays the bundled Emberfall: it travels, hunts, fights and shows the loot.
//
//   node play.js [URL]
import { Cause, device, Outcome, Reason, reasonOf, Waystone } from "@waystone-games/sdk";

const url = process.argv[2] ?? "http://127.0.0.1:7420";
const deviceId = crypto.randomUUID(); // A game makes this once, and keeps it.
const client = new Waystone(url, { credentials: device(deviceId) });

const made = await client.character.createCharacter({ packId: "emberfall", name: "Wren" }).catch((error) => {
  if (reasonOf(error) !== Reason.NAME_TAKEN) throw error;
  return client.character.createCharacter({ packId: "emberfall", name: `Wren ${crypto.randomUUID().slice(0, 6)}` });
});
const characterId = made.character?.id ?? "";

const { character } = await client.travel.startTravel({ characterId, routeId: "harvest-lane" });
const journey = character?.realm?.journey;
const seconds = Math.round(client.msUntil(journey?.arriveTime) / 1000);
console.log(`${character?.name} reaches ${journey?.destination?.name} in ${seconds}s`);

for await (const { events } of client.follow(characterId, { version: character?.version })) {
  if (events.some((event) => event.kind.case === "arrived")) break;
}

const { hunt } = await client.hunt.startHunt({ characterId });
const [easiest] = hunt?.offers.sort((a, b) => a.danger - b.danger) ?? [];
const started = await client.combat.startFight({ characterId, offerId: easiest.id });
console.log("Fighting:", easiest.encounter?.name);

for (let fight = started.character?.realm?.fight; fight; ) {
  const played = await client.combat.playRound({
    characterId,
    round: fight.round,
    action: { case: "attack", value: {} },
  });
  for (const { kind } of played.events) {
    if (kind.case === "fightEnded") console.log("Outcome:", Outcome[kind.value.outcome]);
    if (kind.case === "itemChanged" && kind.value.cause === Cause.LOOT) {
      console.log("Loot:", kind.value.change, kind.value.itemId);
    }
  }
  fight = played.character?.realm?.fight;
}
