//! Checks the data under `assets/` and turns it into static Rust, so that start-up parses nothing
//! and a broken entry fails the build with its file and name.

mod emit;
mod load;
mod schema;
mod validate;

// The program uses the parts of these that the build does not.
#[allow(dead_code)]
#[path = "../src/catalog/release.rs"]
mod release;
#[path = "../src/catalog/terms.rs"]
mod terms;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=assets");
    link_unwinder_in();
    match generate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(faults) => {
            for fault in faults {
                println!("cargo::error={}", fault.replace('\n', " "));
            }
            ExitCode::FAILURE
        }
    }
}

/// Loading `libgcc_s` is a twentieth of what `run` costs, and small containers may lack it.
fn link_unwinder_in() {
    let has = |name, part| env::var(name).is_ok_and(|text| text.contains(part));
    if has("TARGET", "-linux-gnu") && !has("CARGO_CFG_TARGET_FEATURE", "crt-static") {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}

fn generate() -> Result<(), Vec<String>> {
    let (assets, mut faults) = load::assets(Path::new("assets"));
    faults.extend(validate::assets(&assets));
    if !faults.is_empty() {
        return Err(faults);
    }
    let out = env::var("OUT_DIR").map_err(|error| vec![format!("OUT_DIR: {error}")])?;
    let write = |name: &str, code: String| {
        fs::write(Path::new(&out).join(name), code)
            .map_err(|error| vec![format!("{name}: {error}")])
    };
    write("catalog.rs", emit::catalog(&assets))?;
    write("presets.rs", emit::presets(&assets.presets))
}
