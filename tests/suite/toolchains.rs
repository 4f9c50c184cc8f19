//! Tests of `verify` with unusual toolchains, such as a distribution's patched Go. Shell scripts play the toolchains.

use std::path::Path;

use crate::support::{Finished, book_with_go, go, run_in, script};

const AGREES: &str = "1 runs agree with real Go, 0 differ, 0 not checked\n";

fn verify(book: &Path) -> Finished {
    run_in(book, &["verify", "--go", "./go"], "")
}

#[test]
fn a_builders_additions_to_the_version_are_ignored() {
    for version in [
        "go1.26.3-X:nodwarf5",
        "go1.26.3 X:nodwarf5,jsonv2",
        "go1.26",
        "go1.26rc2-X:nodwarf5",
        "go1.26.1-microsoft",
        "go1.26.2 (Red Hat 1.26.2-1.el9)",
        "go1.26-devel_0123abc Fri Oct 17 01:07:59 2025 -0700",
        "devel go1.26-0123abc Fri Oct 17 01:07:59 2025 -0700",
    ] {
        let finished = verify(book_with_go(&go("go=1.26", "println(42)"), &format!("{version} linux/amd64")).path());
        assert_eq!(finished.out, AGREES, "{version}: {}", finished.err);
    }
}

#[test]
fn a_toolchain_that_is_not_modelled_is_refused() {
    for (version, reason) in [
        ("go1.99.1-X:nodwarf5 linux/amd64", "Go 1.99 is not known"),
        ("go1.18 gccgo (GCC) 12.2.0 linux/amd64", "the standard compiler"),
        ("unknown", "printed \"go version unknown\""),
    ] {
        let finished = verify(book_with_go("", version).path());
        assert!(finished.code == Some(1) && finished.err.contains(reason), "{}", finished.err);
    }
}

#[test]
fn a_program_runs_directly_wherever_the_system_starts_it() {
    for (arch, host) in [("amd64", "darwin/arm64"), ("arm64", "darwin/arm64"), ("arm", "linux/arm64")] {
        let book = book_with_go(&go(&format!("go=1.26 arch={arch}"), "println(42)"), &format!("go1.26.0 {host}"));
        assert_eq!(verify(book.path()).out, AGREES, "{arch} on {host}");
    }
}

#[test]
fn a_computer_that_cannot_run_a_program_names_its_own_arch() {
    let book = book_with_go(&go("go=1.26", "println(42)"), "go1.26.0 darwin/arm64");
    std::fs::remove_file(book.path().join("built")).unwrap();
    let not_started = verify(book.path());
    assert!(not_started.out.contains("install Rosetta, or set arch = \"arm64\""), "{}", not_started.out);

    let no_port = "[ $1 = version ] && echo go version go1.26.0 darwin/arm64 && exit
        echo go: unsupported GOOS/GOARCH pair darwin/386; exit 2";
    script(&book.path().join("go"), no_port);
    let not_built = verify(book.path());
    assert!(not_built.out.contains("darwin/arm64; set arch = \"arm64\""), "{}", not_built.out);
    assert_eq!([not_started.code, not_built.code], [Some(1); 2]);
}
