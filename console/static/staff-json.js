// Changes one value of a JSON text and leaves every other character as it is. Parsing and writing
// it again would respell numbers, drop repeated keys and move those that look like integers.

/** An inner list of whole numbers is one token, which makes short work of a large grid. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<!^)\[[\d,]*\]|[[\]{}]|[^\s"[\]{},:]+/g;

/** @typedef {{key?: string, from: number, start: number, end: number}} Member A value lies from start to end, and its key begins at from. */

/**
 * Returns a text with a value at the end of some steps, or without it if that is undefined. A step
 * that leads nowhere adds to its list or object, and a value in the way that is neither is replaced.
 * @param {string} json Well formed, with no space around it.
 * @param {(string | number)[]} steps Keys and indexes.
 * @param {unknown} value
 */
export function withValue(json, steps, value) {
  return withText(json, steps, JSON.stringify(value));
}

/**
 * Like withValue, for a value that is JSON already.
 * @param {string} json
 * @param {(string | number)[]} steps
 * @param {string | undefined} value
 * @returns {string}
 */
export function withText(json, [step, ...rest], value) {
  if (step === undefined) return value ?? json;
  const empty = typeof step === "number" ? "[]" : "{}";
  const text = json[0] === empty[0] ? json : empty;
  const members = membersOf(text);
  const i = typeof step === "number" ? step : members.findLastIndex(({ key }) => key === step);
  const [member, next] = [members[i], members[i + 1]];
  if (!member) {
    if (value === undefined) return json;
    const key = typeof step === "number" ? "" : `${JSON.stringify(step)}:`;
    return text.slice(0, -1) + (members.length ? "," : "") + key + withText("", rest, value) + empty[1];
  }
  if (value !== undefined || rest.length) {
    return (
      text.slice(0, member.start) +
      withText(text.slice(member.start, member.end), rest, value) +
      text.slice(member.end)
    );
  }
  // One of the commas beside it goes too.
  if (next) return text.slice(0, member.from) + text.slice(next.from);
  return text.slice(0, members[i - 1]?.end ?? member.from) + text.slice(member.end);
}

/**
 * Returns the text of an object's value, or "" if there is none.
 * @param {string} json
 * @param {string} key
 */
export function textOf(json, key) {
  const member = json[0] === "{" ? membersOf(json).findLast((m) => m.key === key) : undefined;
  return member ? json.slice(member.start, member.end) : "";
}

/**
 * Returns the text of each item of a list. Anything else has none.
 * @param {string} json
 */
export function itemsOf(json) {
  if (/^\[[\d,]+\]$/.test(json)) return json.slice(1, -1).split(",");
  return json[0] === "[" ? membersOf(json).map(({ start, end }) => json.slice(start, end)) : [];
}

/** @param {string} json A list or an object. */
function membersOf(json) {
  /** @type {Member[]} */
  const members = [];
  /** @type {Partial<Member>} */
  let member = {};
  let depth = 0;
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (depth === 1 && json[0] === "{" && member.key === undefined && token[0] === '"') {
      member = { key: JSON.parse(token), from: index };
      continue;
    }
    if (depth === 1) member.start = index;
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth--;
    if (depth === 1 && member.start !== undefined) {
      members.push({
        key: member.key,
        from: member.from ?? member.start,
        start: member.start,
        end: index + token.length,
      });
      member = {};
    }
  }
  return members;
}
