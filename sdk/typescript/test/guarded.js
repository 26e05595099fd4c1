// Run by the Go tests, which give it an ID token and the URL of a server with a tight limit.
import assert from "node:assert/strict";
import { idToken, Waystone } from "@waystone-games/sdk";

const [url, token] = process.argv.slice(2);
const client = new Waystone(url, { credentials: idToken(() => token) });
await client.character.listCharacters({});

const start = performance.now();
const { account } = await client.account.getAccount({});
assert(performance.now() - start >= 299);
assert.equal(account.identities[0].subject, "ada");
