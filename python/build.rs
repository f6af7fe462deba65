//! Gives the package a hash of the sources that play battles, by which a cluster tells two builds of one version apart.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// FNV-1a. The standard library's hash may differ between two versions of Rust.
const HASH_START: u64 = 0xcbf2_9ce4_8422_2325;
const HASH_FACTOR: u64 = 0x100_0000_01b3;

fn main() -> io::Result<()> {
    let mut hash = HASH_START;
    for package in [entries(Path::new("../crates"))?, entries(Path::new("../games"))?].concat() {
        // The rts compiles its scenarios in.
        for folder in ["src", "scenarios"].map(|name| package.join(name)).iter().filter(|folder| folder.is_dir()) {
            println!("cargo::rerun-if-changed={}", folder.display());
            hash_sources(folder, &mut hash)?;
        }
    }
    println!("cargo::rustc-env=SANDTABLE_SOURCES={hash:016x}");
    Ok(())
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn hash_sources(folder: &Path, hash: &mut u64) -> io::Result<()> {
    for path in entries(folder)? {
        if path.is_dir() {
            hash_sources(&path, hash)?;
        } else if path.extension().is_some_and(|extension| extension == "rs" || extension == "toml") {
            // A checkout on Windows may have other line ends.
            let bytes = fs::read(path)?.into_iter().filter(|&byte| byte != b'\r');
            *hash = bytes.fold(*hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(HASH_FACTOR));
        }
    }
    Ok(())
}
