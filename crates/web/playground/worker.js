// Runs programs off the page's thread, in slices, so that it hears Pause during an endless loop.

import { startEngine } from "./engine.js";

const SLICE_MILLISECONDS = 40;
const FIRST_BUDGET = 10_000;
/** Small enough that a slice stays short when a program's steps suddenly get slower. */
const LARGEST_BUDGET = 1_000_000;

const compiled = fetch("callframe.wasm")
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));
let engine = compiled.then(startEngine);

/** The number of the latest batch of requests. Each reply carries it, so the page can date it. */
let batch = 0;
let isSliceDue = false;
/** Progress is reported no faster than the page draws it, or a slow page would fall behind for ever. */
let isPageReady = true;
// Unlike a timer, a message is not slowed down in a tab that is out of sight.
const slices = new MessageChannel();

/** @param {import("./protocol.js").Reply} reply */
function post(reply) {
  if (reply.kind !== "progress") postMessage({ batch, reply });
}

/** @param {(ask: Awaited<typeof engine>) => void} task */
async function withEngine(task) {
  try {
    task(await engine);
  } catch (error) {
    post({ kind: "crashed", reason: String(error) });
    engine = compiled.then(startEngine);
  }
}

/** @param {Awaited<typeof engine>} ask */
function runSlice(ask) {
  const deadline = performance.now() + SLICE_MILLISECONDS;
  let [budget, isRunning] = [FIRST_BUDGET, true];
  while (isRunning && performance.now() < deadline) {
    const reply = ask({ run: budget });
    isRunning = reply.kind === "progress" && reply.isRunning;
    budget = Math.min(2 * budget, LARGEST_BUDGET);
  }
  if (!isRunning || isPageReady) post(ask("view"));
  isPageReady = !isRunning;
  if (isRunning && !isSliceDue) {
    isSliceDue = true;
    slices.port2.postMessage(null);
  }
}

slices.port1.onmessage = () => {
  isSliceDue = false;
  withEngine(runSlice);
};

/** @param {MessageEvent<{batch: number, requests: import("./protocol.js").Request[]} | "drawn">} event */
self.onmessage = ({ data }) => {
  isPageReady = true;
  if (data === "drawn") return;
  withEngine((ask) => {
    batch = data.batch;
    data.requests.forEach((request) => post(ask(request)));
    runSlice(ask);
  });
};
