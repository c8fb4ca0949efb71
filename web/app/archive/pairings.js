/** @import { Pairing } from "../contests/types.js" */

/** @type {Record<string, number>} */
const URGENCY = { aborted: -2, playing: -1, waiting: 1 };

/**
 * The filters and paging of the server's route for pairings. A test holds the two together.
 * @param {{ revision: number, pairings: Pairing[] }} whole
 * @param {URLSearchParams} query
 */
export function selectPairings({ revision, pairings }, query) {
  /** @type {Record<string, (pairing: Record<string, any>) => unknown[]>} */
  const filters = {
    entrant: ({ seats }) => seats,
    opponent: ({ seats }) => seats,
    stage: ({ stage }) => [stage],
    round: ({ round }) => [round],
    status: ({ status }) => [status],
  };
  const folded = (/** @type {unknown} */ value) => String(value).normalize("NFKC").toLowerCase();
  let found = Number(query.get("since")) >= revision ? [] : pairings;
  for (const [name, valuesOf] of Object.entries(filters)) {
    const wanted = new Set(query.getAll(name).map(folded));
    if (wanted.size > 0) found = found.filter((it) => valuesOf(it).some((v) => wanted.has(folded(v))));
  }
  if (query.get("order") === "urgency") {
    found = found.toSorted((a, b) => (URGENCY[a.status] ?? 0) - (URGENCY[b.status] ?? 0));
  }
  const offset = Number(query.get("offset"));
  const stop = offset + (Number(query.get("limit")) || found.length);
  const next = stop < found.length ? stop : null;
  return { revision, total: found.length, next, pairings: found.slice(offset, stop) };
}
