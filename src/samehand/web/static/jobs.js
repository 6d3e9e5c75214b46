// Jobs on the server. The browser remembers only their IDs, and only for as long as its tab is open.

import { call, Fault } from "./api.js";

const POLL_MS = 250;
const RETRY_MS = 1000;
const QUIET_RETRIES = 3;
const RENEW_MS = 5 * 60 * 1000;

const tell = (id, action) => call(`jobs/${id}/${action}`, { method: "POST", keepalive: true }).catch(() => {});

// The place of one job: a tab's running one, or that of its result.
export class Slot {
  constructor(key) {
    this.key = key;
    addEventListener("pagehide", () => this.id && tell(this.id, "leave"));
    setInterval(() => this.id && call(`jobs/${this.id}`).catch(() => {}), RENEW_MS);
  }

  get id() {
    return sessionStorage.getItem(this.key);
  }

  // The server forgets the job that was here.
  hold(id) {
    const before = this.release();
    if (before && before !== id) cancel(before);
    if (id) sessionStorage.setItem(this.key, id);
  }

  release() {
    const { id } = this;
    sessionStorage.removeItem(this.key);
    return id;
  }
}

export function cancel(id) {
  return tell(id, "cancel");
}

// Wait for a job's outcome, through any failures of the connection. `show` gets each status, or such a failure.
export async function follow(id, signal, show) {
  for (let failures = 0; ; ) {
    let status;
    try {
      status = await call(`jobs/${id}`, { signal });
      if (status.state === "done") return await call(`outcomes/${id}`, { signal });
      failures = 0;
    } catch (error) {
      if (!error.passing) throw error;
      if (++failures > QUIET_RETRIES) show({ step: "Trying again", trouble: error.message });
    }
    if (status?.state === "failed") throw new Fault(status.fault);
    if (!failures) show(status);
    await new Promise((resolve) => setTimeout(resolve, failures > 1 ? RETRY_MS : POLL_MS));
    signal.throwIfAborted();
  }
}
