// Colours for the seats of a large table, beyond those that base.css picks.

const PICKED = 8;
// Steps of this angle never return to a hue, and keep neighbours far apart.
const GOLDEN_ANGLE = 137.508;

const sheet = new CSSStyleSheet();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

/**
 * Defines the colours up to this seat's.
 * @param {number} seat
 */
export function defineSeatColours(seat) {
  for (let next = PICKED + sheet.cssRules.length; next <= seat; next++) {
    const [hue, shade] = [(next * GOLDEN_ANGLE) % 360, 0.05 * (next % 3)];
    const [onLight, onDark] = [0.4, 0.74].map((least) => `oklch(${least + shade} 0.15 ${hue})`);
    sheet.insertRule(`.seat-${next} { --seat: light-dark(${onLight}, ${onDark}) }`);
  }
}
