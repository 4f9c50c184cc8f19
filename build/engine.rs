//! Builds the playground's engine, which is this same crate compiled to WebAssembly.
//!
//! The engine is compressed and wrapped in a script, because a script is the only thing that a page can load when the reader
//! opens it from `file://`.

use std::env::{var, var_os};
use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use sha2::{Digest, Sha256};

const TARGET: &str = "wasm32-unknown-unknown";
/// The environment variable that names another Rust toolchain to build the engine with, as a folder that has `bin/cargo`
/// and `bin/rustc`. It is for machines whose usual toolchain can't get the WebAssembly target.
const TOOLCHAIN: &str = "SLICEGROW_WASM_TOOLCHAIN";
/// The size of the engine's stack. The passes over Go code are recursive, and need this much for the most deeply nested
/// code that is allowed.
const STACK_BYTES: usize = 8 << 20;
/// The engine is compiled for size, where LLVM inlines almost nothing. With this limit on the size of an inlined function,
/// such small ones as an iterator's `next` are inlined too. Heavy programs then take a third less time, for 2% more bytes.
const INLINE_THRESHOLD: u32 = 21;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Builds the engine and writes it to `engine.js` in the folder `out`. It also sets `SLICEGROW_ENGINE_DIGEST`, which the
/// crate reads with `env!`, to a hash of that file.
pub(crate) fn pack(out: &Path) -> Result<()> {
    for path in ["browser", "src", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={path}");
    }
    println!("cargo::rerun-if-env-changed={TOOLCHAIN}");
    let rustc = tool("rustc")?;
    let libraries = Command::new(&rustc).args(["--print", "target-libdir", "--target", TARGET]).output()?.stdout;
    if !Path::new(String::from_utf8(libraries)?.trim()).is_dir() {
        println!(
            "cargo::error=the feature `playground` needs the target {TARGET}. Add it with: rustup target add {TARGET}"
        );
        return Ok(());
    }
    let folder = compile(&rustc, out)?;
    let unpacker = std::fs::read(folder.join("unpacker.wasm"))?;
    let engine = std::fs::read(folder.join("engine.wasm"))?;
    // These options favour a small file. The 4 MiB dictionary is memory that the reader's browser needs for unpacking, `lc`
    // and `pb` suit code whose instructions are not aligned, and 273 is the longest match that LZMA allows.
    let options = LzmaOptions { dict_size: 4 << 20, lc: 6, pb: 0, nice_len: 273, ..LzmaOptions::with_preset(9) };
    let mut packer = LzmaWriter::new_use_header(Vec::new(), &options, Some(engine.len() as u64))?;
    packer.write_all(&engine)?;
    let script = format!(
        "self.slicegrowEngine = {:?};\n",
        [unpacker, packer.finish()?].map(|part| BASE64_STANDARD.encode(part))
    );
    println!("cargo::rustc-env=SLICEGROW_ENGINE_DIGEST={:.16x}", Sha256::digest(&script));
    Ok(std::fs::write(out.join("engine.js"), script)?)
}

/// The path of `cargo` or `rustc` in the toolchain that builds the engine.
fn tool(name: &str) -> Result<PathBuf> {
    Ok(match var_os(TOOLCHAIN) {
        Some(root) => Path::new(&root).join("bin").join(name),
        None => var(name.to_uppercase())?.into(),
    })
}

/// Compiles the two programs in `browser/`, and returns the folder that has their `.wasm` files.
fn compile(rustc: &Path, out: &Path) -> Result<PathBuf> {
    // The engine is published with a book, so it must not hold the paths of the machine that built it.
    let private = ["HOME", "USERPROFILE", "CARGO_HOME", "CARGO_MANIFEST_DIR", "OUT_DIR"]
        .into_iter()
        .filter_map(|name| var(name).ok());
    let mut flags: Vec<_> = private.map(|folder| format!("--remap-path-prefix={folder}=")).collect();
    flags.extend([format!("-Clink-arg=-zstack-size={STACK_BYTES}"), "-Clink-arg=--compress-relocations".to_owned()]);
    flags.push(format!("-Cllvm-args=-inline-threshold={INLINE_THRESHOLD}"));
    let mut cargo = Command::new(tool("cargo")?);
    cargo.args([
        "build",
        "--locked",
        "--no-default-features",
        "--features=browser",
        "--profile=engine",
        "--target",
        TARGET,
    ]);
    cargo.arg("--target-dir").arg(out).env("CARGO_BUILD_BUILD_DIR", out);
    // A separate toolchain, such as conda-forge's, may look for a linker of its own that is not installed. This makes it link
    // build scripts with the system's `cc`.
    if let (Some(_), Ok(host)) = (var_os(TOOLCHAIN), var("HOST")) {
        cargo.arg(format!("--config=target.{host}.linker='cc'"));
    }
    cargo.env("RUSTC", rustc).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env_remove("RUSTC_WORKSPACE_WRAPPER");
    if !cargo.status()?.success() {
        return Err("the playground's engine did not build".into());
    }
    Ok(out.join(TARGET).join("engine"))
}
