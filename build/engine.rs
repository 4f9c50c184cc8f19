//! Builds this crate once more, for the browser, and packs it as a script, which a page can load even from `file://`.

use std::env::{var, var_os};
use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use sha2::{Digest, Sha256};

const TARGET: &str = "wasm32-unknown-unknown";
/// A folder with `bin/cargo` and `bin/rustc`, for where the toolchain that runs this can't get the target.
const TOOLCHAIN: &str = "SLICEGROW_WASM_TOOLCHAIN";
/// The passes over Go code recurse as deep as the nesting limit allows.
const STACK_BYTES: usize = 8 << 20;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Leaves `engine.js` in `out`, and a digest of it in `SLICEGROW_ENGINE_DIGEST`.
pub(crate) fn pack(out: &Path) -> Result<()> {
    ["browser", "src", "Cargo.toml", "Cargo.lock"].iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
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
    let (unpacker, engine) = (std::fs::read(folder.join("unpacker.wasm"))?, std::fs::read(folder.join("engine.wasm"))?);
    let options = LzmaOptions { dict_size: 4 << 20, lc: 4, pb: 0, nice_len: 273, ..LzmaOptions::with_preset(9) };
    let mut packer = LzmaWriter::new_use_header(Vec::new(), &options, Some(engine.len() as u64))?;
    packer.write_all(&engine)?;
    let script = format!(
        "self.slicegrowEngine = {:?};\n",
        [unpacker, packer.finish()?].map(|part| BASE64_STANDARD.encode(part))
    );
    println!("cargo::rustc-env=SLICEGROW_ENGINE_DIGEST={:.16x}", Sha256::digest(&script));
    Ok(std::fs::write(out.join("engine.js"), script)?)
}

fn tool(name: &str) -> Result<PathBuf> {
    Ok(match var_os(TOOLCHAIN) {
        Some(root) => Path::new(&root).join("bin").join(name),
        None => var(name.to_uppercase())?.into(),
    })
}

/// Gives the folder with the two programs of `browser/`.
fn compile(rustc: &Path, out: &Path) -> Result<PathBuf> {
    // The engine is published with a book, so it must not hold the paths of the machine that built it.
    let private = ["HOME", "USERPROFILE", "CARGO_HOME", "CARGO_MANIFEST_DIR", "OUT_DIR"]
        .into_iter()
        .filter_map(|name| var(name).ok());
    let mut flags: Vec<_> = private.map(|folder| format!("--remap-path-prefix={folder}=")).collect();
    flags.extend([format!("-Clink-arg=-zstack-size={STACK_BYTES}"), "-Clink-arg=--compress-relocations".to_owned()]);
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
    // conda-forge's toolchain looks for a linker of its own.
    cargo.args(var_os(TOOLCHAIN).and(var("HOST").ok()).map(|host| format!("--config=target.{host}.linker='cc'")));
    cargo.env("RUSTC", rustc).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env_remove("RUSTC_WORKSPACE_WRAPPER");
    if !cargo.status()?.success() {
        return Err("the playground's engine did not build".into());
    }
    Ok(out.join(TARGET).join("engine"))
}
