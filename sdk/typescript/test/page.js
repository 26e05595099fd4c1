// The tests copy this folder and the example into one project.
import { Waystone } from "@waystone-games/sdk";
import { connect, watch } from "./browser.ts";
import { play } from "./game.js";

const query = new URLSearchParams(location.search);
const server = query.get("server");

async function visit() {
  await new Waystone(server, { retryForMs: 0 }).pack.listPacks({});
  const account = await play(server, Number(query.get("fights")));

  const { token, characterId } = JSON.parse(account);
  localStorage.setItem("token", token);
  const stop = new AbortController();
  await watch(connect(server), { id: characterId, version: 0n }, { animate: () => stop.abort() }, stop.signal);
  return account;
}

const result = document.createElement("pre");
result.id = "result";
result.textContent = await visit().catch(String);
document.body.append(result);
