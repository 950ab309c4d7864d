// What the server has written into the page about its operator's own site: see node/http/site.py.

/**
 * @type {{name?: string, url?: string, logo?: string, publicUrl?: string, origins?: string[],
 *   hasMembers?: boolean, membersOnly?: boolean, friendsOnly?: boolean}}
 */
export const SITE = JSON.parse(
  document.querySelector('meta[name="site"]')?.getAttribute("content") ?? "{}",
);

export const siteName = () => SITE.name ?? "Base Pyramid";

/** Whether a player id or a token is of one of the site's accounts, as in the protocol's codes.py. @param {string | null | undefined} player */
export const isMember = (player) => Boolean(player?.endsWith("5e1ec7ed"));

/** The browser lets only a site that the operator has named do this. */
export const isFramed = () => parent !== window;
