// The secret by which the world knows this tab's player again after a reload.

const makeTicket = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export const ticket = sessionStorage.getItem("ticket") ?? makeTicket();

// It is stored only between pages, as a duplicated tab gets a copy of the storage and must be another player.
addEventListener("pageshow", () => sessionStorage.removeItem("ticket"));
addEventListener("pagehide", () => sessionStorage.setItem("ticket", ticket));
