// Requests to the server. A refusal is thrown as a Fault, whose message is fit to show.

export class Fault extends Error {
  // `passing` is true if the same request may succeed in a moment.
  constructor({ detail, field }, passing = false) {
    super(detail);
    Object.assign(this, { field, passing });
  }
}

export const STOPPED = "samehand is not answering.\nIf its terminal was closed, run “samehand serve” again. Your inputs are still here.";
export const TOO_LARGE = "The files are too large for this page, which takes 200 MB at a time.\nUse the samehand command for them.";

const given = new URLSearchParams(location.hash.slice(1)).get("token");
if (given) {
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname);
}
// A link with a new token differs only in its fragment, which by itself loads nothing.
addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());

export async function call(route, options = {}) {
  const token = sessionStorage.getItem("token");
  let response;
  try {
    response = await fetch(`api/${route}`, { ...options, headers: token ? { Authorization: `Bearer ${token}` } : {} });
    if (response.ok) return response.status === 204 ? null : await response.json();
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Fault({ detail: STOPPED }, true);
  }
  if (response.status === 413) throw new Fault({ detail: TOO_LARGE });
  const busy = { detail: `The server could not answer (status ${response.status}).\nTry again in a moment.` };
  throw new Fault(await response.json().catch(() => busy), response.status >= 500);
}
