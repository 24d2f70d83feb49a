//! Keeps `docs/rules.md` true: each rule has an entry, and its example earns that finding.

use rocm_envtui::check::RULES;

use crate::common::{Home, Ran, sample};

#[test]
fn every_rule_has_an_entry_whose_example_it_finds() {
    let entries = Vec::from_iter(include_str!("../../docs/rules.md").split("\n### ").skip(1));
    let name_of = |entry: &'static str| entry.lines().next().unwrap();
    assert_eq!(
        Vec::from_iter(entries.iter().copied().map(name_of)),
        Vec::from_iter(RULES.iter().map(|it| it.name))
    );
    let home = Home::new();
    for entry in entries {
        let (language, example) = entry.split("```").nth(1).unwrap().split_once('\n').unwrap();
        let file = format!("example.{}", language.replace("ini", "service"));
        home.write(&file, example);
        let mut command = home.command(&["--rocm", "6.3", "check", "--json", &file]);
        let report = Ran::of(command.env("ROCM_ENVTUI_TOPOLOGY", sample("topology"))).json();
        let findings = report["findings"].as_array().unwrap();
        assert!(findings.iter().any(|it| it["rule"] == name_of(entry)), "{entry}\n{findings:#?}");
    }
}
