//! Finds the line of a start-up file that gave a variable its value. The files are read, never run,
//! and the files that they source are not followed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{entries, folder_in, root};
use crate::files::{self, MIB};
use crate::launch::{Assignment, Launch, State};
use crate::sources::shell;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub file: PathBuf,
    pub line: usize,
}

/// One line that sets a variable, with the text that it gives, unless that is computed.
struct Setter {
    name: String,
    text: Option<String>,
    line: usize,
}

type Reader = fn(&str) -> Vec<Setter>;

/// Each shell's files, the last to be read first. A `*` stands for the files of a folder.
const FILES: [(&str, Reader, &str); 6] = [
    (
        "bash",
        script,
        "~/.bashrc ~/.bash_aliases ~/.bashrc.d/* ~/.bash_profile ~/.bash_login /etc/bash.bashrc \
         /etc/bashrc",
    ),
    (
        "zsh",
        script,
        "$ZDOTDIR/.zlogin $ZDOTDIR/.zshrc $ZDOTDIR/.zprofile $ZDOTDIR/.zshenv /etc/zsh/zshrc \
         /etc/zsh/zprofile /etc/zsh/zshenv /etc/zshrc /etc/zprofile /etc/zshenv",
    ),
    (
        "fish",
        fish,
        "$CONFIG/fish/config.fish $CONFIG/fish/conf.d/*.fish $CONFIG/fish/fish_variables \
         /etc/fish/config.fish /etc/fish/conf.d/*.fish",
    ),
    ("csh", csh, "~/.login ~/.tcshrc ~/.cshrc /etc/profile.d/*.csh /etc/csh.login /etc/csh.cshrc"),
    ("", script, "~/.profile /etc/profile.d/*.sh /etc/profile"),
    ("", session, "$CONFIG/environment.d/*.conf /etc/environment.d/*.conf /etc/environment"),
];

/// For each variable that is set, a line that gives it that very text, or else one that computes it.
pub fn origins(launch: &Launch) -> BTreeMap<String, Origin> {
    let login_shell = folder_in("SHELL").unwrap_or_default();
    let is_in_use = |shell: &str| login_shell.to_string_lossy().ends_with(shell);
    let mut families = FILES;
    families.sort_by_key(|(shell, ..)| !is_in_use(shell));

    let (mut exact, mut computed) = (BTreeMap::new(), BTreeMap::new());
    for (shell, reader, patterns) in families {
        for file in patterns.split(' ').filter_map(expand).flatten().filter(|it| it.is_file()) {
            let Ok(bytes) = files::read(&file, MIB) else { continue };
            for Setter { name, text, line } in reader(&String::from_utf8_lossy(&bytes)) {
                let found = match (text, launch.text(&name)) {
                    (Some(given), Some(in_effect)) if given == in_effect => &mut exact,
                    (None, Some(_)) if is_in_use(shell) => &mut computed,
                    _ => continue,
                };
                found.entry(name).or_insert_with(|| Origin { file: file.clone(), line });
            }
        }
    }
    computed.extend(exact);
    computed
}

fn expand(pattern: &str) -> Option<Vec<PathBuf>> {
    let home = folder_in("HOME");
    let (start, rest) = pattern.split_once('/')?;
    let base = match start {
        "~" => home?,
        "$ZDOTDIR" => folder_in("ZDOTDIR").or(home)?,
        "$CONFIG" => folder_in("XDG_CONFIG_HOME").or(home.map(|home| home.join(".config")))?,
        _ => root(),
    };
    let Some((folder, ending)) = rest.split_once('*') else { return Some(vec![base.join(rest)]) };
    let has_ending = |path: &Path| path.to_string_lossy().ends_with(ending);
    Some(entries(&base.join(folder), "").filter(|path| has_ending(path)).rev().collect())
}

/// What a script leaves behind, and what it would if it took another branch.
fn script(text: &str) -> Vec<Setter> {
    let ending = shell::read(text).ok().and_then(|mut contents| contents.launches.pop());
    let Launch { mut variables, possibilities, .. } = ending.unwrap_or_default();
    variables.retain(|name, it| {
        it.state != State::Dynamic || possibilities.iter().all(|(other, _)| other != name)
    });
    let setter = |(name, Assignment { state, place })| {
        let text = match state {
            State::Set(text) => Some(text),
            State::Dynamic => None,
            State::Unset => return None,
        };
        Some(Setter { name, text, line: place?.line })
    };
    variables.into_iter().chain(possibilities).filter_map(setter).collect()
}

/// `set -gx NAME TEXT`, or `SETUVAR --export NAME:TEXT`, which is how `set -Ux` saves it.
fn fish(text: &str) -> Vec<Setter> {
    one_liners(text, |words| match words {
        ["SETUVAR", "--export", pair] => {
            let (name, text) = pair.split_once(':')?;
            let escapes = [(r"\x2e", "."), (r"\x2c", ","), (r"\x2d", "-"), (r"\x1d", "")];
            Some((
                name,
                escapes.iter().fold(text.into(), |text, (from, to)| text.replace(from, to)),
            ))
        }
        ["set", flags @ .., name, text] if flags.iter().all(|flag| flag.starts_with('-')) => {
            flags.iter().any(|flag| flag.contains('x')).then(|| (*name, unquoted(text)))
        }
        ["export", pair] => pair.split_once('=').map(|(name, text)| (name, unquoted(text))),
        _ => None,
    })
}

fn csh(text: &str) -> Vec<Setter> {
    one_liners(text, |words| match words {
        ["setenv", name, text] => Some((name, unquoted(text))),
        _ => None,
    })
}

/// The files that PAM and systemd read at login.
fn session(text: &str) -> Vec<Setter> {
    one_liners(text, |words| match words {
        [pair] | ["export", pair] => pair.split_once('=').map(|(name, it)| (name, unquoted(it))),
        _ => None,
    })
}

/// For languages that we have no parser of. A line that is misread gives some other text than the
/// one in effect, and so is passed over.
fn one_liners(
    text: &str,
    assignment: impl for<'a> Fn(&[&'a str]) -> Option<(&'a str, String)>,
) -> Vec<Setter> {
    let setter = |(at, line): (usize, &str)| {
        let words = Vec::from_iter(line.split_whitespace().take_while(|it| !it.starts_with('#')));
        let (name, text) = assignment(&words)?;
        Some(Setter { name: name.into(), text: Some(text), line: at + 1 })
    };
    let mut setters = Vec::from_iter(text.lines().enumerate().filter_map(setter));
    setters.reverse();
    setters
}

fn unquoted(word: &str) -> String {
    word.trim_matches(['\'', '"']).into()
}
