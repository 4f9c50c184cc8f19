//! Unpacks the engine. Browsers know only gzip, which leaves it a third larger than LZMA does.
#![no_main]

use std::io::{self, Read};

wasm_minimal_protocol::initiate_protocol!();

#[wasm_minimal_protocol::wasm_func]
fn run(packed: &[u8]) -> Result<Vec<u8>, io::Error> {
    let mut engine = Vec::new();
    lzma_rust2::LzmaReader::new_mem_limit(packed, u32::MAX, None)?.read_to_end(&mut engine).map(|_| engine)
}
