/** @import { Frame, GameFacts, Match, Viewer } from "./types.js" */

const RETRY_MS = 1000;
const TIMEOUT_MS = 30_000;

/** The server understood and said no, so asking again will not help. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** The server is down, or out of reach. */
export class Unreachable extends Error {}

/** @typedef {Record<string, string | number | null | undefined>} Query */

/**
 * Empty values are left out.
 * @param {Query} query
 */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const text = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return text && `?${text}`;
}

/** @param {string} path */
export const apiUrl = (path) => new URL(`api/v1/${path}`, document.baseURI);

/** @param {string} id */
const matchPath = (id) => `matches/${encodeURIComponent(id)}`;

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
async function get(path, signal) {
  let response, body;
  try {
    response = await fetch(apiUrl(path), {
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    body = await response.json();
  } catch (cause) {
    signal.throwIfAborted();
    if (!response || response.ok) throw new Unreachable("no answer", { cause });
  }
  signal.throwIfAborted();
  if (response.ok) return body;
  const message = body?.message ?? `The server answered with status ${response.status}.`;
  // A proxy answers 502 to 504 for a server that is down.
  if ([502, 503, 504].includes(response.status)) throw new Unreachable(message);
  throw new Refusal(body?.code ?? "failed", message);
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<GameFacts[]>}
 */
export const getGames = (signal) => get("games", signal);

/**
 * @param {Query} query
 * @param {AbortSignal} signal
 * @returns {Promise<{ matches: Match[], next: string | number | null }>}
 */
export const getMatches = (query, signal) => get(`matches${queryString(query)}`, signal);

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Match>}
 */
export const getMatch = (id, signal) => get(matchPath(id), signal);

/**
 * @param {string} id
 * @param {{ viewer: Viewer, from: number, limit: number }} query
 * @param {AbortSignal} signal
 * @returns {Promise<{ frames: Frame[], next: number | null }>}
 */
export const getFrames = (id, query, signal) =>
  get(`${matchPath(id)}/frames${queryString(query)}`, signal);

/** @param {string} id */
export const replayUrl = (id) => apiUrl(`${matchPath(id)}/replay`).href;

/**
 * @param {number} ms
 * @param {AbortSignal} signal
 */
export async function sleep(ms, signal) {
  await new Promise((resolve) => setTimeout(resolve, ms));
  signal.throwIfAborted();
}

/**
 * Repeats a request until the server is there to answer it.
 * @template T
 * @param {() => Promise<T>} request
 * @param {AbortSignal} signal
 * @param {(reachable: boolean) => void} report
 * @returns {Promise<T>}
 */
export async function persistently(request, signal, report) {
  for (;;) {
    try {
      const answer = await request();
      report(true);
      return answer;
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      report(false);
      await sleep(RETRY_MS, signal);
    }
  }
}

/**
 * For a task's `catch`: being cancelled is no fault.
 * @param {unknown} error
 */
export function ignoreAbort(error) {
  if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
}
