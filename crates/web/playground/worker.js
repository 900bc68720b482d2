// Runs programs off the page's thread, in slices, so that it hears Pause during an endless loop.

import { instantiate } from "./wasm.js";

/** @import { Reply, Request } from "../types.js" */

/**
 * @typedef {{module: WebAssembly.Module} | {batch: number, requests: Request[]} | "drawn"} Order
 *   The module comes first.
 * @typedef {{batch: number, reply: Reply | {kind: "crashed", reason: string}}} Answer
 * @typedef {(request: Request) => Reply} Ask
 */

const SLICE_MILLISECONDS = 40;
const FIRST_BUDGET = 10_000;
/** Small enough that a slice stays short when a program's steps suddenly get slower. */
const LARGEST_BUDGET = 1_000_000;

/** @type {WebAssembly.Module} */
let module;
/** @type {Promise<Ask>} */
let instance;
/** The number of the latest batch of requests. Each reply carries it, so the page can date it. */
let batch = 0;
let isSliceDue = false;
/** Progress is reported no faster than the page draws it, or a slow page would fall behind for ever. */
let isPageReady = true;
// Unlike a timer, a message is not slowed down in a tab that is out of sight.
const slices = new MessageChannel();

/** @param {Answer["reply"]} reply */
function post(reply) {
  if (reply.kind !== "progress") postMessage({ batch, reply });
}

/** @param {(ask: Ask) => void} task */
async function withInstance(task) {
  try {
    task(await instance);
  } catch (error) {
    post({ kind: "crashed", reason: String(error) });
    instance = instantiate(module);
  }
}

/** @param {Ask} ask */
function runSlice(ask) {
  const deadline = performance.now() + SLICE_MILLISECONDS;
  let budget = FIRST_BUDGET;
  let isRunning = true;
  do {
    const reply = ask({ run: budget });
    isRunning = reply.kind === "progress" && reply.isRunning;
    budget = Math.min(2 * budget, LARGEST_BUDGET);
  } while (isRunning && performance.now() < deadline);
  if (!isRunning || isPageReady) post(ask("view"));
  isPageReady = !isRunning;
  if (isRunning && !isSliceDue) {
    isSliceDue = true;
    slices.port2.postMessage(null);
  }
}

slices.port1.onmessage = () => {
  isSliceDue = false;
  withInstance(runSlice);
};

/** @param {MessageEvent<Order>} event */
self.onmessage = ({ data }) => {
  isPageReady = true;
  if (data === "drawn") return;
  if ("module" in data) {
    module = data.module;
    instance = instantiate(module);
    return;
  }
  withInstance((ask) => {
    batch = data.batch;
    data.requests.forEach((request) => post(ask(request)));
    runSlice(ask);
  });
};
