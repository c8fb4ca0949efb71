/** @import { Frame, GameFacts, Match, Move, Viewer } from "./types.js" */

const RETRY_MS = 1000;
const POLL_MS = 2000;
const TIMEOUT_MS = 30_000;
const NO_ANSWER = "The server cannot be reached. Try again in a moment.";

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

/** A request's body that the server unpacks. */
export class Gzipped extends Blob {
  /** @param {Blob} file */
  static async of(file) {
    const packed = new Blob([await file.arrayBuffer()]).stream();
    const response = new Response(packed.pipeThrough(new CompressionStream("gzip")));
    return new Gzipped([await response.blob()]);
  }
}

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

/** @type {typeof import("./archive/files.js") | undefined} In an archive, files stand in for the server. */
let archive;

/** @param {typeof archive} files */
export const useArchive = (files) => void (archive = files);

export const inArchive = () => archive !== undefined;

/** @param {string} path */
export const apiUrl = (path) => archive?.url(path) ?? new URL(`api/v1/${path}`, document.baseURI);

/** @param {string} name */
export const gamePath = (name) => `games/${encodeURIComponent(name)}`;

/** @param {string} id */
export const matchPath = (id) => `matches/${encodeURIComponent(id)}`;

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body] A file goes as it is, and anything else as JSON.
 * @param {AbortSignal} [signal]
 * @param {string | null} [token] Sent in place of the cookie.
 * @returns {Promise<any>}
 */
export async function call(method, path, body, signal, token) {
  if (archive) return archive.get(path).finally(() => signal?.throwIfAborted());
  const json = body !== undefined && !(body instanceof Blob);
  let response, answer;
  try {
    response = await fetch(apiUrl(path), {
      method,
      headers: {
        ...(json ? { "Content-Type": "application/json" } : {}),
        ...(body instanceof Gzipped ? { "Content-Encoding": "gzip" } : {}),
        ...(token ? { Authorization: `Bearer ${token}` } : {}),
      },
      body: json ? JSON.stringify(body) : /** @type {Blob | undefined} */ (body),
      signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch (cause) {
    signal?.throwIfAborted();
    if (!response || response.ok) throw new Unreachable(NO_ANSWER, { cause });
  }
  signal?.throwIfAborted();
  if (response.ok) return answer;
  throw failure(response.status, answer);
}

/**
 * @param {number} status
 * @param {any} answer
 */
export function failure(status, answer) {
  // A proxy answers 502 to 504 for a server that is down.
  if ([502, 503, 504].includes(status)) return new Unreachable(NO_ANSWER);
  const message = answer?.message ?? `The server answered with status ${status}.`;
  return new Refusal(answer?.code ?? "failed", message);
}

/**
 * Posts a file, however long that takes. `fetch` cannot tell how much of it is sent.
 * @param {string} path
 * @param {Blob} file
 * @param {(bytes: number) => void} onProgress
 * @param {AbortSignal} signal
 * @param {string | null} token Sent in place of the cookie.
 * @returns {Promise<any>}
 */
export function upload(path, file, onProgress, signal, token) {
  const request = new XMLHttpRequest();
  request.open("POST", apiUrl(path));
  request.responseType = "json";
  request.setRequestHeader("Content-Type", "application/octet-stream");
  if (token) request.setRequestHeader("Authorization", `Bearer ${token}`);
  request.upload.onprogress = ({ loaded }) => onProgress(loaded);
  signal.addEventListener("abort", () => request.abort());
  return new Promise((resolve, reject) => {
    request.onload = () => {
      const { status, response } = request;
      if (status < 300 && response) resolve(response);
      else reject(failure(status, response));
    };
    request.onerror = () => reject(new Unreachable(NO_ANSWER));
    request.onabort = () => reject(signal.reason ?? new Unreachable(NO_ANSWER));
    request.send(file);
  });
}

/** Dispatches "online" or "offline" for each attempt of `get`. */
export const reachability = new EventTarget();

/**
 * Asks again and again until the server is there to answer.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {string | null} [token] Sent in place of the cookie.
 * @returns {Promise<any>}
 */
export async function get(path, signal, token) {
  for (;;) {
    try {
      const answer = await call("GET", path, undefined, signal, token);
      reachability.dispatchEvent(new Event("online"));
      return answer;
    } catch (error) {
      if (error instanceof Refusal) reachability.dispatchEvent(new Event("online"));
      if (!(error instanceof Unreachable)) throw error;
      reachability.dispatchEvent(new Event("offline"));
      await sleep(RETRY_MS, signal);
    }
  }
}

/** @type {GameFacts[] | undefined} */
let games;

/**
 * @param {AbortSignal} signal
 * @returns {Promise<GameFacts[]>}
 */
export async function getGames(signal) {
  return (games ??= /** @type {GameFacts[]} */ (await get("games", signal)));
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<GameFacts>}
 */
export async function getGame(name, signal) {
  const offered = (await getGames(signal)).find((it) => it.name === name);
  // A game that is no longer offered still has matches to show.
  return offered ?? get(gamePath(name), signal);
}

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
 * @param {{ viewer: Viewer, from: number, limit: number, text?: "true", deduced?: "true" }} query
 * @param {AbortSignal} signal
 * @returns {Promise<{ frames: Frame[], next: number | null }>}
 */
export const getFrames = (id, query, signal) =>
  get(`${matchPath(id)}/frames${queryString(query)}`, signal);

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Move[]>}
 */
export const getMoves = (id, signal) => get(`${matchPath(id)}/moves?labels=true`, signal);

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
 * Runs a task now, and again and again while the page can be seen, until `signal` aborts.
 * @param {AbortSignal} signal
 * @param {() => Promise<void>} task
 */
export async function poll(signal, task) {
  await task();
  while (!archive) {
    await sleep(POLL_MS, signal);
    if (!document.hidden) await task();
  }
}

/**
 * For a task's `catch`: being cancelled is no fault.
 * @param {unknown} error
 */
export function ignoreAbort(error) {
  if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
}
