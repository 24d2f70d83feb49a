//! `check FILE...`. The samples and their expected results are model-labelled.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};

use serde_json::{Value, json};

use crate::common::{Home, Ran, sample};

fn names(list: &Value) -> BTreeSet<&str> {
    list.as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
}

#[test]
fn every_sample_gives_its_expected_result() {
    let paths = fs::read_dir(sample("files")).unwrap().map(|entry| entry.unwrap().path());
    let paths = Vec::from_iter(
        paths.filter_map(|it| Some(it.to_str()?.strip_suffix(".expect.json")?.to_owned())),
    );
    assert!(paths.len() >= 15);
    let home = Home::new();
    for path in paths {
        let expected: Value =
            serde_json::from_slice(&fs::read(format!("{path}.expect.json")).unwrap()).unwrap();
        let status = i32::from(expected["flag"] != json!([]));
        let text = Ran::of(&mut home.command(&["--rocm", "6.3", "check", &path])).exits(status);
        let ran =
            Ran::of(&mut home.command(&["--rocm", "6.3", "check", "--json", &path])).exits(status);
        assert!(!format!("{text:?}{ran:?}").contains("placeholder-keep-out"), "{path}");

        let report = ran.json();
        let having = |state| {
            report["variables"].as_array().unwrap().iter().filter(move |it| it["state"] == state)
        };
        let set: BTreeMap<_, _> =
            having("set").map(|it| (it["name"].as_str().unwrap(), &it["value"])).collect();
        assert_eq!(json!(set), expected["set"], "{path}");
        for state in ["unset", "dynamic"] {
            let found: BTreeSet<_> = having(state).map(|it| it["name"].as_str().unwrap()).collect();
            assert_eq!(found, names(&expected[state]), "{path}: {state}");
        }
        let faults =
            report["findings"].as_array().unwrap().iter().filter(|it| it["severity"] != "note");
        let flagged: BTreeSet<_> = faults.map(|it| it["variable"].as_str().unwrap()).collect();
        assert!(flagged.is_superset(&names(&expected["flag"])), "{path}: {flagged:?}");
        assert!(flagged.is_disjoint(&names(&expected["clean"])), "{path}: {flagged:?}");
    }
}

#[test]
fn a_finding_shows_its_line_and_nothing_that_stood_beside_it() {
    let home = Home::new();
    home.write("run.sh", "export AMD_LOG_LEVEL=4\n\texport AMD_LOG_MASK=0x82\nX=hunter2 HSA_XNACK='\u{1b}[2J' app --key hunter2\n");
    home.write("app.env", "HSA_ENABLE_SDMA=\"0\"\nHSA_XNACK=1 HF_TOKEN=hunter2\n");
    insta::assert_snapshot!(home.run("--rocm 6.3 check run.sh app.env").exits(1).stdout);
}

#[test]
fn a_very_long_line_is_cut() {
    let home = Home::new();
    home.write("app.env", format!("HSA_XNACK={}\n", "日".repeat(20_000)));
    assert!(home.run("check app.env").exits(1).stdout.len() < 2_000);
}

#[test]
fn a_finding_that_services_share_is_printed_once_and_they_never_mix() {
    let home = Home::new();
    let text = "x-all: &all {HSA_XNACK: 'true'}\nservices:\n  a: {environment: {<<: *all, AMD_LOG_LEVEL: 4}}\n  b: {environment: {<<: *all, AMD_LOG_MASK: 1}}\n";
    home.write("compose.yaml", text);
    let ran = home
        .run("check compose.yaml")
        .exits(1)
        .prints("scope: a and b")
        .prints("warning[needs]")
        .prints("2 warnings in");
    assert_eq!(ran.stdout.matches("[misread]").count(), 1);
    let report = home.run("check compose.yaml --json --ignore needs").json();
    let scopes =
        Vec::from_iter(report["findings"].as_array().unwrap().iter().map(|it| &it["scope"]));
    assert_eq!(json!(scopes), json!(["a", "b"]));
    home.run("check compose.yaml --ignore needs --ignore misread").ok();
}

#[test]
fn a_need_that_another_file_may_meet_is_only_a_note() {
    let home = Home::new();
    home.write(
        "compose.yaml",
        "services:\n  a: {env_file: a.env, environment: [AMD_LOG_MASK=1]}\n",
    );
    home.run("check compose.yaml").ok().prints("note[needs]");
}

#[test]
fn an_unreadable_file_does_not_hide_the_others() {
    let home = Home::new();
    home.write("a.fish", "set -gx HSA_XNACK true\n");
    home.write("b.yaml", "services: [\n");
    home.write("c.env", "HSA_XNACK=true\n");
    let ran = home
        .run("check missing.sh a.fish b.yaml c.env")
        .exits(2)
        .prints("c.env:1")
        .prints("3 files could not be read");
    ran.says("missing.sh")
        .says("source it in fish, then run `rocm-envtui check`")
        .says("b.yaml:2: not read");
    assert_eq!(home.run("check --json a.fish b.yaml").exits(2).json()["unread"][1]["line"], 2);
    assert!(!home.run("check b.yaml").exits(2).stdout.contains("No faults"));
}

#[test]
fn a_dash_is_standard_input_and_from_overrides_the_kind() {
    let home = Home::new();
    let path = home.write("app.env", "HSA_OVERRIDE_GFX_VERSION=\"10.3.0\"\n");
    let piped =
        |arguments: &[&str]| Ran::of(home.command(arguments).stdin(File::open(&path).unwrap()));
    piped(&["check", "-"]).exits(1).prints("<stdin>:1").prints("--from dotenv");
    piped(&["check", "-", "--from", "dotenv"]).ok().prints("No faults");
    piped(&["check", "-", "--fix"]).exits(2).says("standard input");
}

#[test]
fn a_profile_may_be_named_as_a_file() {
    let home = Home::new();
    home.write("mine.toml", "[env]\nAMD_LOG_MASK = [\"api\"]\nLD_PRELOAD = \"x.so\"\n");
    home.run("check mine.toml").exits(1).prints("mine.toml:2").prints("[loads-code]");
}

#[test]
fn endless_input_is_refused() {
    Home::new().run("check /dev/zero").exits(2).says("limit of 16 MiB");
}

#[test]
fn what_we_export_is_read_back_as_it_was() {
    let values: Vec<String> =
        serde_json::from_slice(&fs::read(sample("awkward-values.json")).unwrap()).unwrap();
    let home = Home::new();
    let formats = [
        ("sh", "env.sh"),
        ("env-file", "rocm.env"),
        ("dockerfile", "env.Dockerfile"),
        ("compose", "a.yaml"),
        ("kubernetes", "b.yaml"),
        ("systemd", "rocm.conf"),
    ];
    for (format, file) in formats {
        // Docker's files refuse a line break.
        let carried = values.iter().filter(|it| {
            !matches!(format, "env-file" | "dockerfile") || !it.contains(['\n', '\r'])
        });
        let mut expected: BTreeMap<_, _> = carried
            .enumerate()
            .map(|(at, it)| (format!("HSA_AWKWARD_{at}"), it.as_str()))
            .collect();
        let raw = expected.iter().map(|(name, text)| format!("{name}={text}"));
        let profile = format!("{format}.toml");
        Ran::of(home.command(&["set", &profile, "--raw"]).args(raw)).ok();
        home.run(&format!("set {profile} AMD_LOG_MASK=api,init")).ok();
        expected.insert("AMD_LOG_MASK".into(), "2049");

        home.run(&format!("export {profile} --format {format} -o {file}")).ok();
        home.write("bare", home.run(&format!("export {profile} --format {format}")).ok().stdout);
        for arguments in [file.to_owned(), format!("bare --from {format}")] {
            let report = home.run(&format!("check --json {arguments}")).json();
            let variables = report["variables"].as_array().unwrap().iter();
            let read: BTreeMap<_, _> =
                variables.map(|it| (it["name"].as_str().unwrap(), &it["value"])).collect();
            assert_eq!(
                (json!(read), &report["unread"]),
                (json!(expected), &json!([])),
                "{arguments}"
            );
        }
    }
}
