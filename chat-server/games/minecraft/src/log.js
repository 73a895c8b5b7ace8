/**
 * Prints one line. Servers choose some of the text, so control characters are taken out.
 * @param {string} text
 */
export function log(text) {
  console.log(text.replace(/\p{Cc}+/gu, " "));
}
