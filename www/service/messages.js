/** @typedef {{ type: "erase" } | { type: "update", until: number } | { type: "keep" | "keepAll", urls: string[] }} Message What the page asks of the service worker. */

export {};
