//! `doctor` beside a real install, the man page in a real `man`, and the docs in a real shell.

use std::{env, fs};

use crate::common::{Home, Ran, sample};

#[test]
#[ignore = "needs conda-forge's hip-runtime-amd 6.3.3 in HIP_PREFIX"]
fn doctor_finds_the_conda_install() {
    let (home, prefix) = (Home::new(), env::var("HIP_PREFIX").unwrap());
    for variable in ["CONDA_PREFIX", "ROCM_PATH"] {
        let report =
            Ran::of(home.command(&["doctor", "--json"]).env(variable, &prefix)).ok().json();
        let expected = serde_json::json!({"version": "6.3.3", "kind": "conda", "path": prefix});
        assert_eq!((&report["rocm"], report["release"].as_str()), (&expected, Some("6.3")));
    }
}

#[test]
#[ignore = "needs man"]
fn man_shows_the_page_without_a_warning() {
    let home = Home::new();
    home.write("page.1", home.run("man").ok().stdout);
    let ran = Ran::of(home.program("man").args(["--warnings", "-l", "page.1"])).ok();
    let ran =
        ran.prints("ENVIRONMENT").prints("rocm-envtui run [OPTIONS] <LAYER>... -- <COMMAND>...");
    assert_eq!(ran.stderr, "");
}

#[test]
#[ignore = "needs bash"]
fn the_documented_command_copies_a_topology() {
    let docs = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/gpus.md")).unwrap();
    let command = docs.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0;
    let command = command.replace("/sys/class/kfd/kfd/topology", "\"$0\"");
    let home = Home::new();
    Ran::of(home.program("bash").args(["-c", &command]).arg(sample("topology"))).ok();
    let mut doctor = home.command(&["doctor"]);
    Ran::of(doctor.env("ROCM_ENVTUI_TOPOLOGY", home.path("topology"))).ok().prints("2 of 2 GPUs");
}
