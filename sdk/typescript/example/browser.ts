// What a browser game adds: it keeps its device id and token, and draws what happens.
import { type Character, device, type Event, Waystone } from "@waystone-games/sdk";

export function connect(url: string): Waystone {
  const deviceId = localStorage.getItem("deviceId") ?? crypto.randomUUID();
  localStorage.setItem("deviceId", deviceId);
  return new Waystone(url, {
    credentials: device(deviceId),
    token: localStorage.getItem("token"),
    onToken: (token) => localStorage.setItem("token", token),
  });
}

interface Screen {
  draw(character: Character): void;
  animate(event: Event): void;
}

export async function watch(client: Waystone, hero: Character, screen: Screen, signal: AbortSignal): Promise<void> {
  for await (const { events, reset } of client.follow(hero.id, { version: hero.version }, { signal })) {
    if (reset) screen.draw(reset);
    for (const event of events) screen.animate(event);
  }
}
