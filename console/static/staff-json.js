// Changes one value of a JSON text and leaves every other character as it is. Parsing and writing
// it again would respell numbers, drop repeated keys and move those that look like integers.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s"[\]{},:]+/g;

/** @typedef {{key?: string, from: number, start: number, end: number}} Member A value lies from start to end, and its key begins at from. */

/**
 * Returns a text with a value at the end of some steps, or without it if that is undefined. A step
 * that leads nowhere adds to its list or object, and a value in the way that is neither is replaced.
 * @param {string} json Well formed, with no space around it.
 * @param {(string | number)[]} steps Keys and indexes.
 * @param {unknown} value
 * @returns {string}
 */
export function withValue(json, [step, ...rest], value) {
  if (step === undefined) return JSON.stringify(value);
  const empty = typeof step === "number" ? "[]" : "{}";
  const text = json[0] === empty[0] ? json : empty;
  const members = membersOf(text);
  const i = typeof step === "number" ? step : members.findLastIndex(({ key }) => key === step);
  const [member, next] = [members[i], members[i + 1]];
  if (!member) {
    if (value === undefined) return json;
    const key = typeof step === "number" ? "" : `${JSON.stringify(step)}:`;
    return text.slice(0, -1) + (members.length ? "," : "") + key + withValue("", rest, value) + empty[1];
  }
  if (value !== undefined || rest.length) {
    return (
      text.slice(0, member.start) +
      withValue(text.slice(member.start, member.end), rest, value) +
      text.slice(member.end)
    );
  }
  // One of the commas beside it goes too.
  if (next) return text.slice(0, member.from) + text.slice(next.from);
  return text.slice(0, members[i - 1]?.end ?? member.from) + text.slice(member.end);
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
