//! Gives each of a script's launches a name that can be typed after `--scope`.

use std::collections::HashMap;

/// For programs, each with its line: `python3`; `python3@12` if there are several of that name;
/// `python3@12.2` for a second on that line. A lone launch needs no name.
pub fn name(programs: &[(&str, usize)]) -> Vec<Option<String>> {
    let mut namesakes = HashMap::<&str, usize>::new();
    programs.iter().for_each(|(program, _)| *namesakes.entry(program).or_default() += 1);
    let mut on_line = HashMap::<(&str, usize), usize>::new();
    let name = |&(program, line)| {
        let count = on_line.entry((program, line)).and_modify(|count| *count += 1).or_insert(1);
        (programs.len() > 1).then(|| match (namesakes[program], *count) {
            (1, _) => program.to_string(),
            (_, 1) => format!("{program}@{line}"),
            (_, count) => format!("{program}@{line}.{count}"),
        })
    };
    programs.iter().map(name).collect()
}
