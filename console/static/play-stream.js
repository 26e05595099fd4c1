// Follows the character's events, so that the screen shows what happens elsewhere: in another tab
// or client, or by the clock. Without it the screen is merely older.

/** How long to leave it when the browser has given up on the connection. */
const REOPEN_MS = 15000;

/** @type {EventSource | undefined} */
let source;
/** The newest version heard of and not yet fetched. */
let heard = 0;
/** The live release when last heard of. A fight or a journey plays on in an older one. */
let release = shown()?.release;
let republished = false;
let refresh = () => {};

function shown() {
  return document.getElementById("stream")?.dataset;
}

function open() {
  const screen = shown();
  if (source || !screen || document.hidden) return;
  const mine = new EventSource(`${screen.url}?after=${screen.version}`);
  source = mine;
  mine.addEventListener("message", (message) => {
    const { cursor, liveReleaseHash } = JSON.parse(message.data);
    heard = Number(cursor.version);
    republished ||= liveReleaseHash !== release;
    release = liveReleaseHash;
    catchUp();
  });
  mine.addEventListener("reload", () => {
    close();
    location.reload();
  });
  mine.addEventListener("error", () => {
    if (mine.readyState !== EventSource.CLOSED) return;
    close();
    setTimeout(open, REOPEN_MS);
  });
}

function close() {
  source?.close();
  source = undefined;
}

/** Waits for a form that is under way, whose answer most likely holds the news. */
function catchUp() {
  if (document.documentElement.ariaBusy === "true") return;
  if (republished || heard > Number(shown()?.version)) refresh();
  heard = 0;
  republished = false;
}

/**
 * Listens only while the tab is in view, since a browser allows an origin six connections.
 * @param {() => void} redraw loads the screen again
 */
export function followStream(redraw) {
  refresh = redraw;
  document.addEventListener("visibilitychange", () => (document.hidden ? close() : open()));
  addEventListener("pagehide", close);
  addEventListener("pageshow", open);
  document.addEventListener("screenchange", () =>
    setTimeout(() => {
      open();
      catchUp();
    }),
  );
  open();
}
