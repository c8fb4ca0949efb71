// A card's picture, put together from its id, so that any card set has art.

import { svg } from "../../app/dom.js";

/** @import { Card } from "./types.js" */

const BODY = "M44 48q1-17 16-17t16 17zM60 13a8 8 0 1 0 0 16 8 8 0 0 0 0-16z";
const HEADS = [
  "M51 19q1-11 13-9 7 2 5 10z",
  "M47 16h26v3H47zM53 6h14v11H53z",
  "M60 6a11 11 0 1 0 0 22 11 11 0 0 0 0-22z",
  "M51 20l-1-11 6 3 4-7 4 7 6-3-1 11z",
  "M52 15q-10 2-8 16 7-3 9-10zM68 15q10 2 8 16-7-3-9-10z",
];
const POSES = [
  "M50 37 39 27l-3-13M70 37l11-10 3-13",
  "M70 37l11 1-6-11M74 26l-1-2M49 38l-9 9",
  "M50 37 33 30M70 37l17-7",
  "M70 36 86 16M50 38l-10 4 6 6",
  "M49 47 88 27M86 25l4 4M50 38l-7 5",
  "M50 36 34 16M86 48V28l-7-4",
  "M50 38l-12 3-5-10M70 38l12 3 5-10",
];
const CROWD = Array.from(
  { length: 15 },
  (_, n) => `M${n * 13 - 38} 48v-${4 + ((n * 7) % 5)}a5 5 0 0 1 10 0V48z`,
).join("");
const NOTES = "M55 27V11l16-4v16a4 3.4 0 1 1-2.5-3.1V13l-11 2.8V27a4 3.4 0 1 1-2.5-3.1z";

/** @param {Card} card */
export function art({ id, type }) {
  const lean = ((id * 5) % 7) * 8 - 24;
  const beam = (/** @type {number} */ from) =>
    svg("path", { class: "beam", d: `M${from - 4} -50h8L90 48H30z` });
  const subject =
    type === "live"
      ? [svg("path", { class: "lit", d: NOTES }), svg("path", { d: CROWD })]
      : [
          svg("path", { d: BODY }),
          svg("path", { d: HEADS[id % HEADS.length] }),
          svg("path", { class: "limbs", d: POSES[id % POSES.length] }),
        ];
  return svg(
    "svg",
    { viewBox: "18 2 84 46", preserveAspectRatio: "xMidYMax meet", "aria-hidden": true },
    beam(lean - 10),
    beam(lean + 130),
    subject,
  );
}
