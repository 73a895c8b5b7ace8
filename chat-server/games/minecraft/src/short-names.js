// Works out what a line calls a bot. Players leave out the digits and ornaments of an account's name.

/**
 * Returns the name under which botchat should know a bot while it reads a line: "Moss" for `Moss42` in "moss follow me".
 * botchat then decides whether the word addresses the bot, as it does for any name that is also a word.
 * @param {string} account
 * @param {string} text
 * @param {string[]} players A word of one of their names is left to them.
 */
export function calledName(account, text, players) {
  const typed = new Set(text.toLowerCase().match(/\w+/g));
  if (typed.has(account.toLowerCase())) return account;
  const taken = new Set(players.flatMap(wordsOf).map((word) => word.toLowerCase()));
  const words = wordsOf(account);
  const isCalled = words.map((word) => word.toLowerCase()).some((word) => typed.has(word) && !taken.has(word));
  return isCalled ? words.join(" ") : account;
}

/**
 * "xX_IronIvy7_Xx" has the words "Iron" and "Ivy".
 * @param {string} account
 * @returns {string[]}
 */
function wordsOf(account) {
  return account.match(/[A-Z]{3,}(?![a-z])|[A-Za-z][a-z]{2,}/g) ?? [];
}
