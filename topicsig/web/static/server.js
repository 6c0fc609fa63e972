// Requests that end with a whole reply or with an error, and jobs that are followed to their end.

import { $, memory } from "./dom.js";

const PATIENCE = 30_000; // milliseconds
const POLLING = 250;
const RESTART = 20_000; // how long a job waits for a server that has gone

export class Failure extends Error {
  constructor({ detail, status = 0, sense, field, conflict }) {
    super(detail);
    // Asking again may help, unless the request itself was wrong.
    Object.assign(this, { status, sense, field, conflict, mayPass: ![400, 404, 422].includes(status) });
  }
}

export async function api(path, method = "GET", body = undefined) {
  const token = memory.get("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), PATIENCE);
  let response, reply;
  try {
    response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body), signal: controller.signal });
    reply = await response.json();
  } catch {
    if (controller.signal.aborted) throw new Failure({ detail: "The server took too long to answer." });
    if (!response) throw new Failure({ detail: "The server does not answer. Check that it is running." });
    throw new Failure({ detail: response.ok ? "The reply was cut short." : "The server failed. Its log says why." });
  } finally {
    clearTimeout(timer);
  }
  if (response.status === 401) {
    $("#token-form").hidden = false;
    reply.detail = "This server needs its token.";
  }
  if (!response.ok) throw new Failure({ ...reply, status: response.status });
  return reply;
}

export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs.filter(([, value]) => value));
}

export const wordPath = (word, rest) => `words/${encodeURIComponent(word)}/${rest}`;

// The job when it is done. If the server goes or forgets it, the error is marked `lost`: it may have been done or not.
export async function runJob(path, method, body, showProgress) {
  let job = await api(path, method, body);
  let heard = Date.now();
  while (job.state === "running") {
    showProgress(job.total > 1 ? `${job.task}: ${Math.round((100 * job.done) / job.total)}%` : `${job.task}…`);
    await new Promise((resolve) => setTimeout(resolve, POLLING));
    try {
      job = await api(`training/${job.id}`);
      heard = Date.now();
    } catch (error) {
      if (error.status || Date.now() - heard > RESTART) throw Object.assign(error, { lost: true, mayPass: true });
    }
  }
  if (job.state !== "done") throw new Failure(job.fault ?? { detail: job.error });
  return job;
}
