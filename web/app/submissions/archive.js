// Packs files into a .tar.gz. The same files give the same bytes, and so the same hash.

const BLOCK = 512;
const encoder = new TextEncoder();

/** @typedef {{ path: string, file: File }} Member */

/** @param {Member[]} members */
export function tarGz(members) {
  const sorted = members.toSorted((one, other) => (one.path < other.path ? -1 : 1));
  const entries = sorted.flatMap(({ path, file }) => [
    ...entry("x", pax(path)),
    ...entry("0", file),
  ]);
  const tar = new Blob([...entries, new Uint8Array(2 * BLOCK)]);
  return new Response(tar.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}

/**
 * Names the entry that follows. A plain header holds only 100 bytes of a path.
 * @param {string} path
 */
function pax(path) {
  const record = encoder.encode(` path=${path}\n`);
  const digits = String(record.length + String(record.length).length).length;
  return new Blob([String(record.length + digits), record]); // the length counts its own digits
}

/**
 * @param {"0" | "x"} type A file, or a pax record.
 * @param {Blob} contents
 */
function entry(type, contents) {
  const header = new Uint8Array(BLOCK);
  /** @type {(offset: number, text: string) => void} */
  const put = (offset, text) => header.set(encoder.encode(text), offset);
  put(0, "file");
  put(100, "0000644");
  put(124, contents.size.toString(8).padStart(11, "0"));
  put(148, " ".repeat(8)); // the checksum counts its own field as spaces
  put(156, type);
  put(257, "ustar\x0000");
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  put(148, `${checksum.toString(8).padStart(6, "0")}\0`);
  return [header, contents, new Uint8Array((BLOCK - (contents.size % BLOCK)) % BLOCK)];
}
