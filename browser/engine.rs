//! The playground's engine: a WebAssembly program that answers the requests of a page's script. `build/engine.rs` builds it.
#![no_main]

wasm_minimal_protocol::initiate_protocol!();

#[wasm_minimal_protocol::wasm_func]
fn run(request: &[u8]) -> Result<Vec<u8>, serde_json::Error> {
    mdbook_slicegrow::respond(request)
}
