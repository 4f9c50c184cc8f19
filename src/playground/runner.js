// Gets the engine, and runs it in a worker. The three scripts are inlined on one line, in one block, so each comment
// must have a line of its own.

/** @typedef {{ html: string, range: [number, number] | null, field: string | null }} Problem */
/** @typedef {{ id: number, result: string | null, problem: Problem | null }} Answer */
/** @typedef {(request: object) => Promise<Answer[] | null>} Run */

/** The worker's whole script. The engine takes bytes and gives bytes. */
function serve() {
  /** @type {{ memory: WebAssembly.Memory, respond: (length: number) => number }} */
  let engine;
  let [request, reply] = [new Uint8Array(), ""];
  const imports = {
    typst_env: {
      /** @param {number} at */
      wasm_minimal_protocol_write_args_to_buffer: (at) => new Uint8Array(engine.memory.buffer).set(request, at >>> 0),
      /** @param {number} at @param {number} length */
      wasm_minimal_protocol_send_result_to_host: (at, length) => {
        reply = new TextDecoder().decode(new Uint8Array(engine.memory.buffer, at >>> 0, length));
      },
    },
  };
  addEventListener("message", ({ data: [module, text] }) => {
    engine ??= /** @type {any} */ (new WebAssembly.Instance(module, imports).exports);
    request = new TextEncoder().encode(text);
    if (engine.respond(request.length)) throw new Error(reply);
    postMessage([reply, engine.memory.buffer.byteLength]);
  });
}

/** A script is all that a page on disk may load. @param {string} address @returns {Promise<WebAssembly.Module>} */
async function loadEngine(address) {
  const script = Object.assign(document.createElement("script"), { src: address });
  await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
  const text = atob(/** @type {any} */ (self).slicegrowEngine);
  const packed = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return WebAssembly.compile(await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/**
 * A run gives null once a later one has cancelled it, and fails with the name of what to tell the reader.
 * @param {string} address
 * @returns {{ load: () => Promise<WebAssembly.Module>, run: Run }}
 */
// oxlint-disable-next-line no-unused-vars
function runner(address) {
  const MOST_IDLE_BYTES = 128 << 20;
  const script = URL.createObjectURL(new Blob([`(${serve})()`], { type: "text/javascript" }));
  /** @type {Promise<WebAssembly.Module> | undefined} */
  let loading;
  /** @type {Worker | undefined} */
  let worker;
  /** @type {(() => void) | undefined} */
  let cancel;
  const stop = () => {
    worker?.terminate();
    worker = undefined;
  };
  const load = () =>
    (loading ??= loadEngine(address).catch(() => {
      loading = undefined;
      throw new Error("unloaded");
    }));
  /** @type {Run} */
  async function run(request) {
    const module = await load();
    cancel?.();
    const own = (worker ??= new Worker(script));
    return new Promise((resolve, reject) => {
      cancel = () => {
        stop();
        resolve(null);
      };
      own.onmessage = ({ data: [reply, bytes] }) => {
        cancel = undefined;
        if (bytes > MOST_IDLE_BYTES) stop();
        resolve(JSON.parse(reply));
      };
      own.onerror = (event) => {
        event.preventDefault();
        stop();
        reject(new Error("crashed"));
      };
      own.postMessage([module, JSON.stringify(request)]);
    });
  }
  return { load, run };
}
