//! The shell reader beside bash, on generated scripts: whatever the reader calls set or unset is
//! exactly what the program that bash starts receives.

use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::string::string_regex;
use proptest::test_runner::TestRunner;
use rocm_envtui::catalog;
use rocm_envtui::launch::{Launch, State};
use rocm_envtui::sources::shell;

use crate::common::{Home, Ran};

const NAME: &str = "(AMD_LOG_LEVEL|AMD_LOG_MASK|GPU_MAX_HW_QUEUES|a|b)";
/// Each command that starts the program gives this a number of its own, to be told apart by.
const MARK: &str = "HSA_XNACK";
/// `env`, which adds a last variable so that its runs can be told apart.
const PROGRAM: &str = "./show -0 END=1 >>seen";

fn matching(pattern: &str) -> BoxedStrategy<String> {
    string_regex(pattern).unwrap().boxed()
}

/// The pattern of a value, in every kind of quoting and expansion.
fn value() -> String {
    let operand = format!(r"([0-9]|0x1f|010|2#11|{NAME}|\(-1\))");
    let arithmetic = format!(r"\$\(\({operand}( ?([-+*|&^<>]|<<|==|&&) ?{operand}){{0,3}}\)\)");
    let parameter = format!(r#"(\${NAME}|\$\{{{NAME}(:?[-=+](7|\$a|"8 9"|'x'|\\y)?|%1)?\}})"#);
    let pieces = [
        r"[0-9a-c,.:/#=é*~-]{1,3}",
        "[0-9]",
        r#"'[a1 "$\\#;{}()`\n]{0,3}'"#,
        &format!(r#""([1 '#;)\n]|\\[a"$\\\n]|{parameter}){{0,3}}""#),
        r#"\\[a "'$\\#\n]"#,
        r"\$'(1|\\[tn\\'q]|\\x4|\\101){0,3}'",
        &parameter,
        r"(\$\(echo 5\)|`echo 6`|\{1,2\})",
    ];
    format!("(({}){{0,3}}|[0-9]|{arithmetic})", pieces.join("|"))
}

fn command() -> BoxedStrategy<String> {
    let assignment = format!(r"{NAME}(=|=|=|\+=){}", value());
    let setting = format!("{NAME}={}", value());
    let declaration = "(export -n|declare|declare -[xi]|declare \\+x|typeset -gx|local|local -x)";
    let wrapper = format!("(env (-u {NAME} )?({setting} )?|nohup |timeout 9 |command )?");
    prop_oneof![
        6 => matching(&format!(r"export ({assignment}|{NAME})( (\\\n)?{assignment})?")),
        4 => matching(&format!("{assignment}( {assignment})?")),
        2 => matching(&format!("{declaration} ({assignment}|{NAME})")),
        1 => matching(&format!("(unset|unset -v|read <<<4) {NAME}")),
        1 => matching(r"set [-+](a|o allexport)|f|g|true|false|break|return"),
        1 => matching(r"\. \./more|eval 'export AMD_LOG_MASK=3'|\(\(a\+\+\)\)|: \$\{b:=2\}"),
        1 => matching(&format!(r"{MARK}=@ {assignment} (true|f)|echo 'export {NAME}=1' \| cat \| cat")),
        4 => matching(&format!("(time )?{MARK}=@ ({assignment} )?{wrapper}"))
            .prop_map(|start| start + PROGRAM),
    ]
    .boxed()
}

fn script() -> impl Strategy<Value = String> {
    const SHAPES: [&str; 17] = [
        "if true; then\n<1>\nelse\n<2>\nfi",
        "if false; then <1>; elif true; then <2>; fi",
        "case a in b) <1>;; a|c) <2>;; esac",
        "case a in a) <1>;& b) <2>;; esac",
        "for a in 1 '2 3'; do\n<1>\n<2>\ndone",
        "f() {\n<1>\n}\n<2>\nf",
        "function g { <1>; <2>; }",
        "( <1>; <2> )",
        "{ <1>; } | cat; <2>",
        "{ <1>; } & wait; <2>",
        "b=$( <1> ); <2>",
        "<1> && <2>",
        "<1> ||\n<2>",
        "<1>; <2>",
        "<1> # it's AMD_LOG_MASK=9\n<2>",
        "cat <<E\nexport AMD_LOG_LEVEL=9 '\nE\n<1>",
        "{ <1>\n<2>\n} 2>&1",
    ];
    let statement = command().prop_recursive(3, 8, 2, |inner| {
        (prop::sample::select(&SHAPES[..]), inner.clone(), inner)
            .prop_map(|(shape, one, two)| shape.replace("<1>", &one).replace("<2>", &two))
    });
    prop::collection::vec(prop_oneof![command(), statement], 2..10).prop_map(|statements| {
        let text = format!("{}\n{MARK}=@ {PROGRAM}\n", statements.join("\n"));
        let numbered = text.split('@').enumerate().skip(1).map(|(n, rest)| format!("{n}{rest}"));
        text.split('@').take(1).map(String::from).chain(numbered).collect()
    })
}

/// The environment of each run of the program. Nothing if arithmetic failed, at which bash drops the
/// rest of the line.
fn run(home: &Home, inherited: &[(&str, &str)]) -> Option<Vec<BTreeMap<String, String>>> {
    home.write("seen", "");
    let mut bash = home.program("bash");
    let ran = Ran::of(bash.arg("script").env("FUNCNEST", "3").envs(inherited.iter().copied()));
    let pair = |entry: &str| entry.split_once('=').map(|(name, text)| (name.into(), text.into()));
    let seen = String::from_utf8_lossy(&fs::read(home.path("seen")).unwrap()).into_owned();
    let runs =
        seen.split_terminator("END=1\0").map(|run| run.split('\0').filter_map(pair).collect());
    (!ran.stderr.contains("error token")).then(|| runs.collect())
}

/// How many of a launch's variables are sure. Nothing if any is not as the program received it.
fn agreements(launch: &Launch, received: &BTreeMap<String, String>) -> Option<usize> {
    let agreement = |name: &String| match launch.state(name)? {
        State::Set(text) => (received.get(name) == Some(text)).then_some(1),
        State::Unset => (!received.contains_key(name)).then_some(1),
        State::Dynamic => Some(0),
    };
    launch.variables.keys().filter(|name| *name != MARK).map(agreement).sum()
}

#[test]
#[ignore = "needs bash"]
fn what_the_reader_is_sure_of_is_what_a_program_receives() {
    let home = Home::new();
    std::os::unix::fs::symlink("/usr/bin/env", home.path("show")).unwrap();
    home.write("more", "a=5; export GPU_MAX_HW_QUEUES=5");
    let count = std::env::var("PROPTEST_CASES").map_or(500, |it| it.parse().unwrap());
    let (scripts, mut runner, mut sure) = (script(), TestRunner::deterministic(), 0);
    let (mut wrong, mut compared) = (Vec::new(), 0);
    for round in 0..count {
        let text = scripts.new_tree(&mut runner).unwrap().current();
        home.write("script", &text);
        let contents = shell::read(&text).unwrap();
        if !contents.unread.is_empty() {
            continue;
        }
        let inherited = [("AMD_LOG_LEVEL", "1"), ("a", "2"), ("AMD_LOG_MASK", "")];
        let Some(runs) = run(&home, &inherited[..round % 4]) else { continue };
        compared += 1;
        for mut received in runs {
            let mark = received.get(MARK).map(String::as_str);
            let is_it =
                |it: &&Launch| it.text(MARK) == mark || it.state(MARK) == Some(&State::Dynamic);
            let launches = Vec::from_iter(contents.launches.iter().filter(is_it));
            let best = launches.iter().filter_map(|launch| agreements(launch, &received)).max();
            sure += best.unwrap_or_else(|| {
                received.retain(|name, _| catalog::is_ours(name));
                let said = Vec::from_iter(launches.iter().map(|it| Vec::from_iter(it.states())));
                wrong.push(format!("{text}# bash gave {received:?}\n# not {said:?}"));
                0
            });
        }
    }
    wrong.sort_by_key(String::len);
    assert!(
        wrong.is_empty(),
        "{} differ:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(5)].join("\n\n")
    );
    eprintln!("{compared} of {count} scripts compared, with {sure} sure values");
    assert!(compared > count * 3 / 4, "only {compared} scripts were read and ran to their end");
    assert!(sure > count, "the reader was sure of only {sure} values");
}
