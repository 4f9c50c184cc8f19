//! A small WebAssembly program that decompresses the playground's engine in the reader's browser.
//!
//! The engine is compressed with LZMA. Browsers can decompress gzip by themselves, but gzip leaves the engine a third larger.
#![no_main]

use std::io::{self, Read};

wasm_minimal_protocol::initiate_protocol!();

#[wasm_minimal_protocol::wasm_func]
fn run(packed: &[u8]) -> Result<Vec<u8>, io::Error> {
    let mut engine = Vec::new();
    lzma_rust2::LzmaReader::new_mem_limit(packed, u32::MAX, None)?.read_to_end(&mut engine)?;
    Ok(engine)
}
