// The word that a server may ask of new guests. Links carry it as `#join=WORD`, which no server is sent.

import { browser } from "../platform/storage.js";

export const joinCode = () => browser.get("join", "");

/** @param {string} code */
export const setJoinCode = (code) => browser.set("join", code);

/** Less any punctuation that a chat has added. @param {string} link */
export const joinCodeIn = (link) =>
  new URLSearchParams(link.match(/[#&](join=[^\s&]*[^\s&.,;)'])/)?.[1]).get("join");

export const escapedJoinCode = () =>
  encodeURIComponent(joinCode()).replace(
    /[.!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );

/** @param {string} link */
export const withJoinCode = (link) => (joinCode() ? `${link}#join=${escapedJoinCode()}` : link);
