// Gets the engine, and runs it in a worker. The three scripts are inlined on one line, in one block, so each comment
// must have a line of its own.

/** @typedef {{ html: string, range: [number, number] | null, field: string | null }} Problem */
/** @typedef {{ id: number, result: string | null, problem: Problem | null }} Answer */
/** @typedef {(request: object) => Promise<Answer[] | null>} Run */

/** Wraps the engine or its unpacker, each of which takes bytes and returns bytes, as a function. @param {WebAssembly.Module} module */
async function instantiate(module) {
  let [request, reply] = [new Uint8Array(), new Uint8Array()];
  const host = {
    /** @param {number} at */
    wasm_minimal_protocol_write_args_to_buffer: (at) => new Uint8Array(memory.buffer).set(request, at >>> 0),
    /** @param {number} at @param {number} length */
    wasm_minimal_protocol_send_result_to_host: (at, length) => (reply = new Uint8Array(memory.buffer, at >>> 0, length).slice()),
  };
  const { exports } = await WebAssembly.instantiate(module, { typst_env: host });
  const { memory, run } = /** @type {{ memory: WebAssembly.Memory, run: (length: number) => number }} */ (exports);
  /** @param {Uint8Array<ArrayBuffer>} bytes */
  function call(bytes) {
    request = bytes;
    if (run(bytes.length)) throw new Error(new TextDecoder().decode(reply));
    return reply;
  }
  return { memory, call };
}

/** The worker's entry point. The worker's script is the source of this function and of `instantiate`. */
function serve() {
  /** @type {ReturnType<typeof instantiate>} */
  let engine;
  addEventListener("message", ({ data: [module, text] }) => {
    (engine ??= instantiate(module))
      .then(({ memory, call }) => postMessage([new TextDecoder().decode(call(new TextEncoder().encode(text))), memory.buffer.byteLength]))
      .catch(reportError);
  });
}

/** @param {string} text @returns {Uint8Array<ArrayBuffer>} */
function fromBase64(text) {
  const plain = atob(text);
  const bytes = new Uint8Array(plain.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = plain.charCodeAt(at);
  return bytes;
}

/** Loads the engine through a script element, because a page that is opened from disk may not fetch files. @param {string} address @returns {Promise<WebAssembly.Module>} */
async function loadEngine(address) {
  const script = Object.assign(document.createElement("script"), { src: address });
  await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
  const [unpacker, packed] = /** @type {any} */ (self).slicegrowEngine.map(fromBase64);
  const { call } = await instantiate(await WebAssembly.compile(unpacker));
  return WebAssembly.compile(call(packed));
}

/**
 * A run gives null once a later one has cancelled it, and fails with the name of what to tell the reader.
 * @param {string} address
 * @returns {{ load: () => Promise<WebAssembly.Module>, run: Run }}
 */
// oxlint-disable-next-line no-unused-vars
function runner(address) {
  const MOST_IDLE_BYTES = 128 << 20;
  const script = URL.createObjectURL(new Blob([`${instantiate}; (${serve})()`], { type: "text/javascript" }));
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
