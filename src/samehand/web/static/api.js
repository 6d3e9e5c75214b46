// Requests to the server. A refusal is thrown as a Fault, whose message is fit to show.

export class Fault extends Error {
  constructor({ detail, field }) {
    super(detail);
    this.field = field;
  }
}

const POLL_MS = 250;

function token() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    sessionStorage.setItem("token", given);
    history.replaceState(null, "", location.pathname);
  }
  return sessionStorage.getItem("token");
}

export async function call(route, options = {}) {
  const headers = token() ? { Authorization: `Bearer ${token()}` } : {};
  let response;
  try {
    response = await fetch(`api/${route}`, { ...options, headers });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Fault({
      detail:
        "The request did not reach samehand.\nCheck that “samehand serve” is still running. " +
        "If a file has changed since you chose it, choose it again.",
    });
  }
  if (response.ok) return response.status === 204 ? null : response.json();
  if (response.status === 413) throw new Fault({ detail: "The files are too large to send.\nUse the samehand command for them." });
  const busy = { detail: `The server could not answer (status ${response.status}).\nTry again in a moment.` };
  throw new Fault(await response.json().catch(() => busy));
}

// A task's outcome, whether it comes at once or as a job. Aborting `signal` cancels the job on the server.
export async function perform(route, body, signal, show) {
  // Not aborted in flight: the server might start the job all the same, and its ID would be lost.
  let status = await call(route, { method: "POST", body });
  if ("page" in status) return status;
  const job = `jobs/${status.id}`;
  const cancel = () => call(`${job}/cancel`, { method: "POST", keepalive: true }).catch(() => {});
  addEventListener("pagehide", cancel);
  try {
    while (status.state !== "done") {
      signal.throwIfAborted();
      if (status.state === "failed") throw new Fault(status.fault);
      show(status);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      status = await call(job, { signal });
    }
    return await call(`${job}/outcome`, { method: "POST" });
  } catch (error) {
    cancel();
    throw error;
  } finally {
    removeEventListener("pagehide", cancel);
  }
}
