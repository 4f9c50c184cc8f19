//! A small WebAssembly program that decompresses the playground's engine in the reader's browser.
//!
//! The engine is compressed with LZMA. Browsers can decompress gzip by themselves, but gzip leaves the engine a third larger.
#![no_main]

use lzma_rust2::{LzmaReader, Read};

wasm_minimal_protocol::initiate_protocol!();

#[wasm_minimal_protocol::wasm_func]
fn run(packed: &[u8]) -> Result<Vec<u8>, &'static str> {
    unpack(packed).ok_or("the engine's file is damaged")
}

fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    // The header has five bytes of options, and then the length of the whole.
    let mut engine = vec![0; u64::from_le_bytes(*packed.get(5..)?.first_chunk()?).try_into().ok()?];
    LzmaReader::new_mem_limit(packed, u32::MAX, None).ok()?.read_exact(&mut engine).ok()?;
    Some(engine)
}
