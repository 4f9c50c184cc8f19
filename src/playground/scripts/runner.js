// Loads the engine, and runs it in a worker, so that a long run leaves the page alive and can be ended.

/** @import { Answer } from "./types.js" */

import { fromBase64 } from "./links.js";

/** WebAssembly memory never shrinks, so a worker that has used more than this is replaced. */
const MOST_IDLE_BYTES = 128 << 20;

/**
 * A terminated worker goes on using a processor: in WebKit until its call into WebAssembly returns, and in Chromium for two
 * seconds. Typing in an endless loop would leave one behind for each key. So once two runs in a row have been cancelled,
 * the next starts only after the reader has paused for this many milliseconds.
 */
const PAUSE = 400;

/**
 * Wraps the engine or its unpacker, each of which takes bytes and returns bytes, as a function.
 * @param {WebAssembly.Module} module
 * @returns {Promise<{ memory: WebAssembly.Memory, call: (bytes: Uint8Array<ArrayBuffer>) => Uint8Array<ArrayBuffer> }>}
 */
export async function instantiate(module) {
  let request = new Uint8Array();
  let reply = new Uint8Array();
  // These names are those of the crate `wasm-minimal-protocol`.
  const host = {
    /** @param {number} at */
    wasm_minimal_protocol_write_args_to_buffer(at) {
      new Uint8Array(memory.buffer).set(request, at >>> 0);
    },
    /**
     * @param {number} at
     * @param {number} length
     */
    wasm_minimal_protocol_send_result_to_host(at, length) {
      reply = new Uint8Array(memory.buffer, at >>> 0, length).slice();
    },
  };
  const { exports } = await WebAssembly.instantiate(module, { typst_env: host });
  const { memory, run } = /** @type {{ memory: WebAssembly.Memory, run: (length: number) => number }} */ (exports);
  return {
    memory,
    call(bytes) {
      request = bytes;
      if (run(bytes.length) !== 0) {
        throw new Error(new TextDecoder().decode(reply));
      }
      return reply;
    },
  };
}

/** The worker's entry point. The worker's script is the source of this function and of `instantiate`. */
function serve() {
  /** @type {ReturnType<typeof instantiate>} */
  let engine;
  addEventListener("message", async ({ data: [module, request] }) => {
    try {
      engine ??= instantiate(module);
      const { memory, call } = await engine;
      const reply = new TextDecoder().decode(call(new TextEncoder().encode(request)));
      postMessage([reply, memory.buffer.byteLength]);
    } catch {
      postMessage([null, Infinity]);
    }
  });
}

/**
 * Loads the engine through a script element, because a page that is opened from disk may not fetch files.
 * @param {string} address
 * @returns {Promise<WebAssembly.Module>}
 */
async function loadEngine(address) {
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: address, onload, onerror }));
  });
  const [unpacker, packed] = /** @type {any} */ (self).slicegrowEngine.map(fromBase64);
  const { call } = await instantiate(await WebAssembly.compile(unpacker));
  return WebAssembly.compile(call(packed));
}

export class Runner {
  /** @param {string} address The address of the engine's file. */
  constructor(address) {
    this.address = address;
    // For the same reason as the engine, the worker's script can't be a file.
    const source = [instantiate, serve, "serve()"].join(";");
    this.script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    /** @type {Promise<WebAssembly.Module> | undefined} */
    this.loading = undefined;
    /** @type {Worker | undefined} */
    this.worker = undefined;
    /** @type {object | undefined} The request that is being answered, or that waits for the engine. */
    this.request = undefined;
    this.isWorkerBusy = false;
    /** How many running workers have been terminated since one last answered. */
    this.cancelledInARow = 0;
  }

  /**
   * Loads the engine, unless that is done or under way. After a failure, the next call tries again.
   * @returns {Promise<WebAssembly.Module>}
   */
  load() {
    this.loading ??= loadEngine(this.address).catch(() => {
      this.loading = undefined;
      throw new Error("unloaded");
    });
    return this.loading;
  }

  /**
   * Runs a request. It fails with the name of the text to show to the reader. A cancelled run never ends.
   * @param {object} request
   * @returns {Promise<Answer[]>}
   */
  async run(request) {
    this.request = request;
    const module = await this.load();
    if (this.cancelledInARow >= 2) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE));
    }
    return new Promise((resolve, reject) => {
      if (this.request !== request) {
        return;
      }
      this.worker ??= new Worker(this.script);
      this.worker.onmessage = ({ data: [reply, bytes] }) => {
        this.isWorkerBusy = false;
        this.cancelledInARow = 0;
        if (bytes > MOST_IDLE_BYTES) {
          this.endWorker();
        }
        if (reply === null) {
          reject(new Error("crashed"));
        } else {
          resolve(JSON.parse(reply));
        }
      };
      this.worker.onerror = (event) => {
        event.preventDefault();
        this.endWorker();
        reject(new Error("crashed"));
      };
      this.isWorkerBusy = true;
      this.worker.postMessage([module, JSON.stringify(request)]);
    });
  }

  cancel() {
    this.request = undefined;
    if (this.isWorkerBusy) {
      this.cancelledInARow += 1;
      this.endWorker();
    }
  }

  endWorker() {
    this.worker?.terminate();
    this.worker = undefined;
    this.isWorkerBusy = false;
  }
}
