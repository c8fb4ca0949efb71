// Answers the pages' requests from an archive's files, as the server answered a visitor.

import { Refusal } from "../api.js";
import { selectPairings } from "./pairings.js";

const MISSING = "This is not part of the archive.";
/** A viewer's frames come as one file, of which the page asks for a part at a time. */
const MAX_KEPT = 12;

/** @type {Map<string, Promise<any>>} The file that was read last comes last. */
const kept = new Map();

/** @param {string} path */
export function url(path) {
  const [route, search] = path.split("?");
  const [, id, last] = route.split("/");
  const query = new URLSearchParams(search);
  /** @type {Record<string, string>} */
  const names = {
    frames: `${query.get("viewer")}.frames`,
    export: `${query.get("table")}.csv`,
    replay: `${id}.fogline`,
  };
  const file = names[last] ? route.slice(0, -last.length) + names[last] : `${route}.json`;
  return new URL(`data/${file}`, document.baseURI);
}

/** @param {string} path */
export async function get(path) {
  const [route, search] = path.split("?");
  const query = new URLSearchParams(search);
  const whole = await read(url(path).href);
  if (route.endsWith("/pairings")) return selectPairings(whole, query);
  if (!route.endsWith("/frames")) return whole;
  const from = Number(query.get("from"));
  const stop = from + Number(query.get("limit"));
  const frames = whole.slice(from, stop).map((/** @type {string} */ line) => JSON.parse(line));
  return { frames, next: stop < whole.length ? stop : null };
}

/** @param {string} href */
function read(href) {
  const contents = kept.get(href) ?? load(href);
  kept.delete(href);
  kept.set(href, contents);
  contents.catch(() => kept.delete(href));
  if (kept.size > MAX_KEPT) kept.delete([...kept.keys()][0]);
  return contents;
}

/** @param {string} href */
async function load(href) {
  const response = await fetch(href).catch(() => {
    throw new Refusal("failed", "The archive's files cannot be reached. Reload to try again.");
  });
  if (!response.ok || !response.body) throw new Refusal("not_found", MISSING);
  if (!href.endsWith(".frames")) return response.json();
  const unpacked = new Response(response.body.pipeThrough(new DecompressionStream("gzip")));
  return (await unpacked.text()).trimEnd().split("\n");
}
